import { cpSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { button, CALM, region } from './support/journey.ts';
import { billing, long } from './support/skills.ts';
import { ANYWHERE, expect, expectAccessible, signIn, test } from './support/test.ts';

test('search narrows the catalog as one types', async ({ page, aip }) => {
  await signIn(page, await aip.up());
  const names = page.getByRole('article').getByRole('heading');
  await expect(names).toHaveCount(3);
  await expect(page.getByRole('img', { name: 'Graph of 5 steps' })).toBeVisible();

  await page.keyboard.press('/');
  await page.keyboard.type('refund');
  await expect(names.first()).toHaveText('billing-support');
  await expect(page).toHaveURL(/q=refund$/);
  await page.getByRole('searchbox').fill('incid');
  await expect(names).toHaveText(['incident-response']);
  await page.getByRole('searchbox').fill('zzqx');
  await expect(page.getByRole('heading', { name: 'No procedure matches' })).toBeVisible();

  await page.keyboard.press('Control+k');
  await page.getByRole('combobox').pressSequentially('run exp');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('textbox', { name: 'employee' })).toBeVisible();
});

test('a dropped folder is refused with its issues, then published as the CLI would publish it', async ({
  page,
  context,
  aip,
  expectedErrors,
}) => {
  await aip.serve();
  await signIn(page, await aip.link());
  await expect(button(page, 'Publish')).toBeVisible();
  const folder = path.join(aip.home, 'billing-support');
  cpSync('examples/billing-support', folder, { recursive: true });
  writeFileSync(path.join(folder, 'SKILL.md'), billing(['inputs_to: by-tone', 'inputs_to: by-tune'])['SKILL.md']);

  expectedErrors.push(/status of 422.*\/catalog/);
  const devtools = await context.newCDPSession(page);
  const drop = async (): Promise<void> => {
    for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
      await devtools.send('Input.dispatchDragEvent', {
        type,
        x: 700,
        y: 600,
        data: { items: [], files: [folder], dragOperationsMask: 1 },
      });
    }
  };
  await drop();
  await expect(page.getByRole('list', { name: 'Issues' })).toContainText(
    /SKILL\.md:\d+:\d+unknown_step_reference.*by-tune/,
  );
  await expectAccessible(page);
  expect(await aip.call('/catalog')).toEqual([]);

  cpSync('examples/billing-support', folder, { recursive: true });
  await drop();
  const published = page.getByRole('dialog').getByRole('link');
  await expect(published).toHaveText(await aip.command('publish', folder).printed(/billing-support@\w{16}/));

  writeFileSync(path.join(folder, 'scripts/run.sh'), '#!/bin/sh\n');
  await page.getByLabel("Drop a skill's folder").setInputFiles(folder);
  await expect
    .poll(() => aip.call('/catalog/billing-support/files'))
    .toContainEqual(expect.objectContaining({ path: 'scripts/run.sh', mode: 0o755 }));
});

test("a procedure's graph shows its steps, data and traffic, and leads to its source", async ({
  page,
  context,
  aip,
}) => {
  await signIn(page, await aip.up());
  await aip.answer(await aip.start('billing-support', { message: CALM }), { billing: true, tone: 'calm' });
  await page.getByRole('link', { name: 'billing-support' }).click();
  const [graph, step] = [region(page, 'Graph'), region(page, 'Step')];
  await expect(region(page, 'About')).toContainText('A customer asks for a refund');
  await expect(region(page, 'About')).toContainText('node 26 or later');

  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await button(page, 'Copy the command').click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(
    `aip run billing-support --input '{"message":"<message>"}'`,
  );

  await expect(graph.getByText('angry', { exact: true })).toBeVisible();
  await page.getByRole('switch', { name: 'Traffic' }).click();
  await expect(graph.getByText('calm1')).toBeVisible();
  await expect(graph.getByText('angry0')).toBeVisible();
  await page.getByRole('switch', { name: 'Control flow' }).click();
  await page.getByRole('switch', { name: 'Data flow' }).click();
  await expect(graph.getByText('tone', { exact: true })).toHaveCount(3);
  await expect(graph.getByText('angry')).toHaveCount(0);

  await button(graph, /^triage, Decision/).click();
  await expect(step).toContainText('Threshold 0.15: a model under 65% confident goes to review.');
  await page.keyboard.press('j');
  await expect(step).toContainText('Branches on tone');
  await button(step, 'escalate').click();
  await expect(step).toContainText('ticket_idinteger');
  await step.getByRole('link', { name: 'scripts/escalate.mjs' }).click();
  await expect(page.locator('.monaco-editor')).toContainText('Files a ticket');
});

test('a procedure of 200 steps opens at its start, and any step can be reached', ANYWHERE, async ({ page, aip }) => {
  await signIn(page, await aip.anyServerWith(long(50)));
  await page.goto(`${aip.url}/console/catalog/e2e-long-audit`);
  await expect(button(page, /^judge-1, Decision/)).toBeInViewport();
  await button(page, 'Go to end').first().click();
  await expect(button(page, 'end, End')).toBeInViewport();
  await page.getByLabel('Go to a step').selectOption('mend-25');
  await expect(button(page, 'mend-25, Task')).toBeInViewport();
  await page.getByRole('link', { name: 'Source' }).click();
  await expect(page.locator('.monaco-editor')).toContainText('judge-1');
});

test('revisions compare as meaning and as files; pin, retire and unpin say what will happen', async ({ page, aip }) => {
  await aip.serve();
  const first = (await aip.publish(billing())).slice(0, 8);
  const changed = billing(
    ['tone: 0.6', 'tone: 0.8'],
    ['angry: escalate', 'angry: reply'],
    ['calm: reply', 'calm: escalate'],
  );
  const second = (await aip.publish({ ...changed, 'source/notes.md': 'Why the branches were swapped' })).slice(0, 8);
  await signIn(page, await aip.link());
  await page.goto(`${aip.url}/console/catalog/billing-support/revisions`);

  await expect(region(page, 'Changes').getByRole('listitem')).toHaveText([
    'Threshold of tone0.60.8',
    'Branch angryescalatereply',
    'Branch calmreplyescalate',
    /^Content of source\/notes.md/,
  ]);
  await expect(button(region(page, 'Graph'), /, changed/)).toHaveCount(2);
  await page.getByRole('radio', { name: 'Files' }).click();
  await expect(page.locator('.monaco-diff-editor')).toContainText(/tone:\s0\.8/);
  await button(page, /notes\.md/).click();
  await expect(page.locator('.monaco-diff-editor')).toContainText(/branches\swere\sswapped/);

  const dialog = page.getByRole('dialog');
  async function act(verb: string, revision: string, forecast: string): Promise<void> {
    await button(page, `${verb} ${revision}`).click();
    await expect(dialog).toContainText(`billing-support will ${forecast}`);
    await button(dialog, verb).click();
    await expect(region(page, 'Activity').getByRole('listitem').first()).toContainText(
      new RegExp(`owner ${verb}n?e?d ${revision}`, 'i'),
    );
  }
  await act('Pin', first, `resolve to ${first}, in place of ${second}.`);
  expect((await aip.call('/catalog/billing-support')).revision).toContain(first);
  await act('Retire', second, `still resolve to ${first}.`);
  await act('Unpin', first, `still resolve to ${first}.`);
  await act('Retire', first, 'resolve to nothing');
  await expect(page.getByRole('link', { name: 'Start a run' })).toHaveCount(0);
});
