import { readFileSync } from 'node:fs';
import { button, CALM, region, UNSURE } from './support/journey.ts';
import { flaky } from './support/skills.ts';
import { expect, signIn, test } from './support/test.ts';

test('findings lead to their runs and steps, and download as CSV that runs no formula', async ({ page, aip }) => {
  await signIn(page, await aip.up());
  await aip.publish(flaky());
  const review = await aip.answer(await aip.start('billing-support', { message: CALM }), ...UNSURE);
  await aip.answer(review, { billing: false });
  const { run_id } = await aip.start('flaky', { complaint: '=SUM(1,2)&"x"' });
  await expect.poll(async () => (await aip.call(`/runs/${run_id}`)).status).toBe('failed');

  await page.getByRole('link', { name: 'Governance' }).click();
  await expect(region(page, 'Overridden decisions')).toContainText('triage · billing100%');
  await expect(page.getByRole('link', { name: /^Missing fields.*1 found/ })).toBeVisible();
  await region(page, 'Activity')
    .getByRole('link', { name: /1 failed/ })
    .click();
  await expect(page.getByRole('row', { name: /Failed flaky/ })).toBeVisible();

  await page.goto(`${aip.url}/console/governance/failing-scripts`);
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'CSV').click()]);
  expect(download.suggestedFilename()).toBe('failing-scripts.csv');
  expect(readFileSync(await download.path(), 'utf8')).toContain(`,3,"'=SUM(1,2)&""x""`);

  await page
    .getByRole('table')
    .getByRole('link', { name: run_id.slice(0, 8) })
    .click();
  await expect(page.getByRole('listitem', { name: 'charge' })).toContainText('=SUM(1,2)');

  await page.goto(`${aip.url}/console/governance`);
  await page.getByLabel('Procedure').selectOption('billing-support');
  await page.getByRole('navigation').getByRole('link', { name: 'Untaken branches' }).click();
  await expect(page.locator('tbody tr')).toHaveText([/by-toneangryescalate/]);
  await page.getByRole('table').getByRole('link', { name: 'by-tone' }).click();
  await expect(region(page, 'Step')).toContainText('Branches on tone');
});
