import { button, choose, region, UNSURE } from './support/journey.ts';
import { billing } from './support/skills.ts';
import { expect, signIn, test } from './support/test.ts';

test.beforeEach(async ({ aip }) => {
  await aip.serve();
  await aip.publish(billing());
});

test('the inbox is settled by keyboard, oldest first', async ({ page, aip }) => {
  const start = (message: string) => aip.start('billing-support', { message });
  const decision = await start('the oldest');
  const review = await aip.answer(
    await start('the middle one'),
    { billing: true, tone: 'angry' },
    { ...UNSURE[1], probabilities: null },
  );
  const task = await aip.answer(await start('the newest'), UNSURE[0]);
  await signIn(page, await aip.link(await aip.user('reviewer', ['review'])));
  await expect(page.getByRole('link', { name: 'Inbox 3' })).toBeVisible();
  const current = region(page, 'Current step');
  async function press(keys: string[], thenShows: string): Promise<void> {
    for (const key of keys) await page.keyboard.press(key);
    await expect(current).toContainText(thenShows);
  }

  await press(['g', 'i'], 'the oldest');
  await expect(region(page, 'Waiting').getByRole('listitem')).toHaveText([/Decision/, /Review/, /Task/]);
  await press(['j'], 'the middle one');
  await press(['k'], 'the oldest');
  await press(['2', '1', 'Control+Enter'], 'the middle one');
  await press(['Control+Enter'], 'the newest');
  await page.keyboard.press('Enter');
  await page.keyboard.type('1 joke, ok? g i');
  await page.keyboard.press('Control+Enter');
  await expect(page.getByRole('heading', { name: 'Nothing is waiting' })).toBeVisible();

  const records = await Promise.all([decision, review, task].map(({ run_id }) => aip.call(`/runs/${run_id}`)));
  expect(records).toMatchObject([
    { state: { billing: false, tone: 'angry' }, awaiting: 'claim' },
    { state: { billing: true, tone: 'angry' }, awaiting: 'claim' },
    { state: { reply: '1 joke, ok? g i' }, status: 'done' },
  ]);
});

test('it says who got there first, whether it is told at once or only on answering', async ({
  page,
  aip,
  expectedErrors,
}) => {
  const colleague = await aip.user('colleague', ['review']);
  const runs = [
    await aip.start('billing-support', { message: 'first' }),
    await aip.start('billing-support', { message: 'second' }),
  ];
  await signIn(page, await aip.link());
  await page.goto(`${aip.url}/console/inbox?awaiting=decision`);
  await expect(region(page, 'Current step')).toContainText('messagefirst');

  await aip.answer(runs[0], UNSURE[0], undefined, colleague);
  await expect(region(page, 'Run')).toContainText('colleague answered triage first.');
  await expect(region(page, 'Current step')).toHaveCount(0);
  await button(page, 'Go to the next').click();
  await expect(region(page, 'Current step')).toContainText('messagesecond');

  expectedErrors.push(/status of 409/);
  await button(page, 'Live').click();
  await aip.answer(runs[1], UNSURE[0], undefined, colleague);
  await choose(page, 'billing', 'No');
  await choose(page, 'tone', 'angry');
  await button(page, 'Answer').click();
  await expect(page.getByText('colleague answered triage first. Yours was not recorded.')).toBeVisible();
  expect((await aip.call(`/runs/${runs[1].run_id}`)).state).toMatchObject(UNSURE[0]);

  await page.getByLabel('Kind').selectOption('Tasks');
  await expect(region(page, 'Waiting').getByRole('listitem')).toHaveText([/^reply/, /^reply/]);
});
