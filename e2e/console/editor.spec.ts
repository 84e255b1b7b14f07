import type { Page } from '@playwright/test';
import type { Aip } from './support/aip.ts';
import { button, region } from './support/journey.ts';
import { billing } from './support/skills.ts';
import { expect, expectAccessible, signIn, test } from './support/test.ts';
import { seedTones } from './support/tones.ts';

const lineWith = (page: Page, text: string) =>
  page.locator('.view-line', { hasText: new RegExp(text.replaceAll(' ', '\\s')) });

/** Types over the last characters of the line that holds `text`. */
async function retype(page: Page, text: string, characters: number, typed: string): Promise<void> {
  await lineWith(page, text).click();
  await page.keyboard.press('End');
  for (let count = 0; count < characters; count++) await page.keyboard.press('Backspace');
  await page.keyboard.type(typed);
}

const goToStep = (page: Page, step: string): Promise<void> =>
  region(page, 'Graph').getByText(step, { exact: true }).click();

async function openEditor(page: Page, aip: Aip): Promise<void> {
  await signIn(page, await aip.link());
  await page.goto(`${aip.url}/console/catalog/billing-support`);
  await page.getByRole('link', { name: 'Edit' }).click();
  await expect(region(page, 'Problems')).toHaveText('The skill is valid.');
  await expect(lineWith(page, 'purpose:')).toBeVisible();
}

async function publish(page: Page): Promise<string | null> {
  await button(page.getByRole('dialog'), 'Publish').click();
  await page.waitForURL('**/revisions?*');
  return new URL(page.url()).searchParams.get('revision');
}

test('a change is checked and drawn as it is typed, survives a reload, and is replayed and published', async ({
  page,
  aip,
}) => {
  await aip.serve();
  await aip.publish(billing());
  await seedTones(aip);
  await openEditor(page, aip);
  await expect(button(page, 'Publish')).toBeDisabled();

  await goToStep(page, 'by-tone');
  await retype(page, 'calm: reply', 1, '');
  await expect(region(page, 'Problems')).toContainText(/"repl".*"reply"/);
  await expect(page.locator('.squiggly-error')).not.toHaveCount(0);
  await expect(page.getByText('As it was when last valid')).toBeVisible();
  await expect(button(page, 'Publish')).toBeDisabled();
  await expectAccessible(page);

  await page.reload();
  await region(page, 'Problems').getByRole('button', { name: '"repl"' }).click();
  await retype(page, 'calm: repl', 0, 'y');
  await expect(page.locator('.squiggly-error')).toHaveCount(0);
  await expect(button(page, 'Discard')).toBeDisabled();

  await goToStep(page, 'escalate');
  await page.keyboard.press('End');
  await page.keyboard.type('-now');
  await retype(page, 'angry: escalate', 0, '-now');
  await expect(region(page, 'Graph').getByText('escalate-now')).toBeVisible();
  await button(page, 'Put this file back').click();
  await button(page, 'Put it back').click();
  await expect(region(page, 'Graph').getByText('escalate-now')).toHaveCount(0);

  await goToStep(page, 'by-tone');
  await retype(page, 'tone: 0.6', 1, '8');
  await expect(region(page, 'Graph')).toContainText('changed');
  await page.getByRole('link', { name: 'Changes' }).click();
  await expect(region(page, 'Changes')).toContainText('Threshold of tone0.60.8');
  await page.getByRole('link', { name: 'Replay' }).click();
  await expect(region(page, 'Replay').getByRole('definition')).toHaveText(['3', '2', '0']);
  expect((await aip.call('/catalog'))[0].revisions).toHaveLength(1);

  await button(page, 'Publish').click();
  await expect(page.getByRole('dialog')).toContainText('2 runs at triage');
  expect(await publish(page)).toBe(await aip.publish(billing(['tone: 0.6', 'tone: 0.8'])));
  await page.getByRole('link', { name: 'Edit' }).click();
  await expect(button(page, 'Discard')).toBeDisabled();
});

test('files are added, removed and put back, and an edit keeps the line ends that a file had', async ({
  page,
  aip,
}) => {
  const fromWindows = (text: string): string => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
  const kept = { ...billing(), 'source/scan.bin': '\0\x01' };
  await aip.serve();
  await aip.publish({ ...kept, 'source/note.md': fromWindows('one\ntwo\n'), 'source/old.md': 'Old' });
  await openEditor(page, aip);
  const open = (file: string): Promise<void> => region(page, 'Files').getByTitle(file).click();

  await open('assets/reply.md');
  await button(page, 'Remove this file').click();
  await expect(region(page, 'Problems')).toContainText('assets/reply.md');
  await button(page, 'Put this file back').click();
  await open('source/old.md');
  await retype(page, 'Old', 0, 'er');
  await button(page, 'Remove this file').click();
  await button(page.getByRole('dialog', { name: 'Remove this file?' }), 'Remove').click();
  await open('source/note.md');
  await retype(page, 'two', 0, ' and a half');
  await open('source/scan.bin');
  await expect(page.getByRole('heading', { name: 'This file is not text' })).toBeVisible();

  await button(page, 'New file').click();
  for (const [path, refusal] of [
    ['../out.md', 'leaves the skill'],
    ['SKILL.md', 'already'],
    ['assets', 'both a file and a folder'],
  ] as const) {
    await page.getByRole('textbox', { name: 'Path' }).fill(path);
    await button(page, 'Add').click();
    await expect(page.getByRole('dialog').getByRole('alert')).toContainText(refusal);
  }
  await page.getByRole('textbox', { name: 'Path' }).fill('source/é.md');
  await button(page, 'Add').click();
  await page.locator('.view-lines').click();
  await page.keyboard.type('New');

  await button(page, 'Publish').click();
  expect(await publish(page)).toBe(
    await aip.publish({ ...kept, 'source/note.md': fromWindows('one\ntwo and a half\n'), 'source/é.md': 'New' }),
  );
});

test('two tabs hold one draft, which warns of a revision that was published meanwhile', async ({
  page,
  context,
  aip,
}) => {
  await aip.serve();
  const first = await aip.publish(billing());
  await openEditor(page, aip);
  const other = await context.newPage();
  await other.goto(page.url());
  await goToStep(other, 'by-tone');
  await goToStep(page, 'by-tone');
  await retype(page, 'tone: 0.6', 1, '7');
  await expect(lineWith(other, 'tone: 0.7')).toBeVisible();
  await other.close();

  const theirs = await aip.publish(billing(['billing: 0.15', 'billing: 0.2']));
  await page.goto(`${aip.url}/console/editor/billing-support`);
  await button(page, 'Publish').click();
  await expect(page.getByRole('dialog')).toContainText(
    `The latest revision is ${theirs.slice(0, 8)}, and this draft was made from ${first.slice(0, 8)}.`,
  );
  await button(page, 'Go back').click();
  await button(page, 'Discard').click();
  await button(page, 'Discard the draft').click();
  await expect(page.getByText(`Editing revision ${theirs.slice(0, 8)}`)).toBeVisible();
});

test('a draft that the browser has no room for says so, and can still be published', async ({ page, aip }) => {
  await aip.serve();
  await aip.publish(billing());
  await openEditor(page, aip);
  await page.evaluate(() => {
    for (let size = 2 ** 23; size >= 1; size /= 2) {
      try {
        localStorage.setItem(`filler ${size}`, 'x'.repeat(size));
      } catch {}
    }
  });
  await goToStep(page, 'by-tone');
  await retype(page, 'tone: 0.6', 1, '7');
  await expect(page.getByRole('alert').filter({ hasText: 'no room to keep it' })).toBeVisible();
  await button(page, 'Publish').click();
  expect(await publish(page)).toBe(await aip.publish(billing(['tone: 0.6', 'tone: 0.7'])));
});
