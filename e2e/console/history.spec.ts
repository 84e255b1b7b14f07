import { button } from './support/journey.ts';
import { billing, flaky } from './support/skills.ts';
import { expect, signIn, test } from './support/test.ts';

test('history pages, and keeps every filter in its URL', async ({ page, aip }) => {
  await aip.serve();
  await aip.publish(flaky());
  const older = await aip.publish(billing());
  const agent = await aip.user('agent', ['run']);
  const oldest = await aip.start('billing-support', { message: 'by the agent' }, agent);
  await aip.publish(billing(['tone: 0.6', 'tone: 0.7']));
  await Promise.all(Array.from({ length: 50 }, () => aip.start('billing-support', { message: 'one of many' })));
  await aip.start('flaky', { complaint: '' });
  await signIn(page, await aip.link());
  await page.getByRole('link', { name: 'History' }).click();
  const rows = page.locator('tbody tr');

  await expect(rows).toHaveCount(50);
  await page.getByRole('link', { name: 'Older' }).click();
  await expect(rows).toHaveCount(2);
  await page.getByLabel('Status').selectOption('Running');
  await expect(rows).toHaveText([/flaky/]);
  await button(page, 'Clear filters').click();
  await page.getByRole('searchbox', { name: 'Started by' }).fill('agent');
  await expect(rows).toHaveCount(1);
  await button(page, 'Clear filters').click();
  await expect(page.getByRole('searchbox', { name: 'Started by' })).toHaveValue('');

  await page.getByLabel('Procedure').selectOption('billing-support');
  await page.getByLabel('Revision').selectOption(older);
  await page.getByLabel('Time').selectOption('Last hour');
  await page.getByLabel('Until').fill('2020-01-01T09:00');
  await expect(page.getByRole('heading', { name: 'No run matches' })).toBeVisible();
  await page.getByLabel('Until').fill('');
  expect([...new URL(page.url()).searchParams.keys()]).toEqual(['name', 'revision', 'since']);
  await page.reload();
  await expect(rows).toHaveText([/agent/]);

  await page.keyboard.press('j');
  await page.keyboard.press('Enter');
  await page.waitForURL(`**/runs/${oldest.run_id}`);
});
