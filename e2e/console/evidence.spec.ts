import type { Locator } from '@playwright/test';
import { CLAIM, refund } from '../support/approvals.ts';
import { button, CALM, choose, openStep, region } from './support/journey.ts';
import { billing, long } from './support/skills.ts';
import { expect, expectAccessible, signIn, test } from './support/test.ts';
import { propose, seedTones } from './support/tones.ts';

const outcomes = (within: Locator): Locator => within.getByRole('definition');

test('the diff and the pin dialog say which runs a revision would have changed', async ({ page, aip }) => {
  await aip.serve();
  const first = await aip.publish(billing());
  const { doubtful } = await seedTones(aip);
  const second = await aip.publish(
    billing(['tone: 0.6', 'tone: 0.8'], ['angry: escalate', 'angry: reply'], ['calm: reply', 'calm: escalate']),
  );
  const third = await aip.publish(billing(['tone: 0.6', 'tone: 0.8']));
  await signIn(page, await aip.link());

  await page.goto(`${aip.url}/console/catalog/billing-support/revisions?base=${first}&revision=${third}`);
  await page.getByRole('radio', { name: 'Replay' }).click();
  const replay = region(page, 'Replay');
  await expect(outcomes(replay)).toHaveText(['3', '2', '0']);
  await expect(replay.getByRole('listitem')).toContainText(['2 runs at triage']);
  await expect(replay.getByRole('insertion')).toHaveText('review of tone');
  await expect(replay.getByRole('link')).toHaveText(doubtful.map((id) => id.slice(0, 8)).toReversed());
  await expect(region(page, 'Graph')).toContainText('2 runs');
  await expectAccessible(page);

  await page.getByRole('combobox', { name: 'Compare from' }).selectOption(second);
  await page.getByRole('combobox', { name: 'Runs of' }).selectOption('base');
  await expect(replay).toContainText('There are no recorded runs to replay.');

  await button(page, `Pin ${second.slice(0, 8)}`).click();
  const dialog = page.getByRole('dialog');
  await expect(outcomes(dialog)).toHaveText(['0', '5', '0']);
  await expect(dialog.getByRole('listitem').first()).toContainText(/3 runs at by-tone.*reply.*escalate/);
  await expectAccessible(page);
  await button(dialog, 'Pin').click();
  await expect(button(page, `Unpin ${second.slice(0, 8)}`)).toBeVisible();
});

test('calibration says where it has no evidence, and spot checks supply it', async ({ page, aip }) => {
  await aip.serve();
  await aip.publish(billing());
  const reviewer = await aip.user('rosa', ['review']);
  await aip.answer(await propose(aip, 0.52), { tone: 'angry' }, undefined, reviewer);
  await aip.answer(await propose(aip, 0.53), {}, undefined, reviewer);
  await aip.answer(await propose(aip, 0.41), { tone: 'angry' });
  await propose(aip, 0.92);
  await signIn(page, await aip.link());

  await page.goto(`${aip.url}/console/governance/calibration`);
  const tone = page.getByRole('article', { name: 'triage · tone' });
  const bin = (name: string): Locator => tone.getByRole('img', { name });
  await expect(tone).toContainText('There is no evidence above the threshold');
  await expect(bin('50% to 55% confident: 2 answers, people overrode 1 of 2, no review by agents')).toBeVisible();
  await expect(bin('40% to 45% confident: 1 answer, no review by people, agents overrode 1 of 1')).toBeVisible();
  await expect(tone.getByRole('row', { name: 'Now' }).getByRole('cell')).toHaveText([
    '0.60Now',
    '3',
    '1',
    'No evidence',
  ]);
  await expect(tone).not.toContainText('Suggested');
  await expectAccessible(page);

  await button(page, 'Spot checks: off').click();
  await page.getByRole('radio', { name: '25%' }).click();
  await button(page, 'Draft the change').click();
  await expect(page.locator('.modified .view-line', { hasText: 'aip-spot-check' })).toContainText('"25%"');
  expect((await aip.call('/catalog'))[0].revisions).toHaveLength(1);
  await button(page, 'Publish').click();
  await button(page.getByRole('dialog'), 'Publish').click();
  await page.waitForURL('**/revisions?*');

  for (let checked = 0; checked < 40; ) {
    const reply = await propose(aip, 0.92);
    if ('paused' in reply && reply.paused === 'review' && ++checked) await aip.answer(reply, {}, undefined, reviewer);
  }
  await page.goto(`${aip.url}/console/governance/calibration`);
  await expect(button(page, 'Spot checks: 25%')).toBeVisible();
  await expect(tone).toContainText('do not show that any threshold keeps errors under 5%');
  await page.getByRole('combobox', { name: 'Error bound' }).selectOption('0.2');
  await expect(tone.getByRole('row', { name: 'Suggested' })).toContainText(/\(0% to 1\d(\.\d)?%\)/);
});

test('a fork asks again from its step, names its parent, and leaves it as it was', async ({ page, aip }) => {
  await signIn(page, await aip.up());
  const started = await aip.start('billing-support', { message: CALM });
  const parent = await aip.answer(await aip.answer(started, { billing: true, tone: 'calm' }), { reply: 'First try.' });

  await page.goto(`${aip.url}/console/runs/${parent.run_id}`);
  await button(await openStep(page, 'triage'), 'Fork from here').click();
  await expectAccessible(page);
  await button(page, 'Start the fork').click();
  await choose(page, 'billing', 'Yes');
  await choose(page, 'tone', 'angry');
  await button(page, 'Answer').click();
  await expect(page.getByRole('heading', { name: 'Result' })).toBeVisible();
  await button(await openStep(page, 'escalate'), 'Fork from here').click();
  await expect(page.getByRole('dialog')).toContainText('This run has already run escalate');
  await button(page, 'Go back').click();

  await page.getByRole('link', { name: parent.run_id.slice(0, 8) }).click();
  await expect(region(page, 'Timeline')).toContainText('First try.');
  expect(await aip.call(`/runs/${parent.run_id}`)).toMatchObject({ head: parent.head });
});

test('in a loop, a fork starts at the visit that was chosen', async ({ page, aip }) => {
  await aip.serve();
  await aip.publish(long(1));
  let reply = await aip.start('long-audit', { subject: 'The ledger' });
  for (const answer of [
    { verdict_1: 'fix' },
    { fix_1: 'one' },
    { verdict_1: 'fix' },
    { fix_1: 'two' },
    { verdict_1: 'stop' },
  ])
    reply = await aip.answer(reply, answer);
  await signIn(page, await aip.link());

  await page.goto(`${aip.url}/console/runs/${reply.run_id}`);
  const second = region(page, 'Timeline').getByRole('listitem', { name: 'judge-1' }).nth(1);
  await second.getByRole('button').click();
  await button(second, 'Fork from here').click();
  await button(page.getByRole('dialog', { name: 'Fork at judge-1, visit 2?' }), 'Start the fork').click();
  await expect(page.getByText('Forked from')).toBeVisible();
  await expect(region(page, 'Timeline').getByRole('listitem')).toContainText([
    /inherited/,
    /inherited/,
    /one.*inherited/,
    /waiting/,
  ]);
});

test('after an approval, the reason that no fork can start stands in place of the button', async ({ page, aip }) => {
  await aip.serve();
  await aip.publish(refund());
  const run = await aip.start('demo', CLAIM);
  await aip.answer(await aip.answer(run, { approved: false }, undefined, await aip.user('rosa', ['review'])), {
    note: 'No.',
  });
  await signIn(page, await aip.link());

  await page.goto(`${aip.url}/console/runs/${run.run_id}`);
  await expect(await openStep(page, 'tell')).toContainText('the approval at sign-off is spent');
  await expect(button(page, 'Fork from here')).toHaveCount(0);
  await expectAccessible(page);
  await button(await openStep(page, 'sign-off'), 'Fork from here').click();
  await button(page, 'Start the fork').click();
  await expect(page.getByText('Forked from')).toBeVisible();
});

test('an export that is downloaded passes the command that is shown with it', async ({ page, aip }) => {
  await aip.serve();
  await aip.publish(billing());
  await aip.publish(long(1));
  const { doubtful } = await seedTones(aip);
  await aip.start('long-audit', { subject: 'The ledger' });
  await signIn(page, await aip.link());

  for (const [screen, verdict] of [
    [`runs/${doubtful[0]}`, 'VERIFIED: 1 run,'],
    ['runs?name=billing-support', 'VERIFIED: 5 runs,'],
    ['runs', 'VERIFIED: 6 runs,'],
  ]) {
    await page.goto(`${aip.url}/console/${screen}`);
    await button(page, 'Audit export').click();
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('link', { name: 'Download' }).click(),
    ]);
    await download.saveAs(`${aip.home}/${download.suggestedFilename()}`);
    const [, ...args] = (await page.getByRole('dialog').getByRole('code').innerText()).split(' ');
    expect(await aip.command(...args).printed(/(VERIFIED|FAILED).*?,/)).toBe(verdict);
  }
  await expectAccessible(page);
});

test('a publisher who may not read runs is offered no replay, fork or export', async ({ page, aip }) => {
  await aip.serve();
  const first = await aip.publish(billing());
  await aip.publish(billing(['tone: 0.6', 'tone: 0.8']));
  const { run_id } = await propose(aip, 0.9);
  await signIn(page, await aip.link(await aip.user('pat', ['publish', 'review'])));

  await page.goto(`${aip.url}/console/catalog/billing-support/revisions`);
  await expect(page.getByRole('radio')).toHaveText(['Meaning', 'Files']);
  await button(page, `Pin ${first.slice(0, 8)}`).click();
  await expect(page.getByRole('dialog')).not.toContainText('would have changed');
  await page.goto(`${aip.url}/console/runs/${run_id}`);
  await expect(await openStep(page, 'triage')).toContainText('Gave');
  await expect(button(page, /Fork from here|Audit export/)).toHaveCount(0);
});
