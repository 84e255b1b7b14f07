import path from 'node:path';
import { button, openStep, runBothMessages } from './support/journey.ts';
import { billing } from './support/skills.ts';
import { ANYWHERE, expect, signIn, test } from './support/test.ts';

test('the link that `aip up` prints leads to both billing messages, run to their end and on the record', async ({
  page,
  aip,
}) => {
  await signIn(page, await aip.up());
  await runBothMessages(page);

  await page.getByRole('link', { name: 'History' }).click();
  const runs = page.getByRole('row').filter({ hasText: 'Done' });
  await expect(runs).toHaveCount(2);
  await runs.last().click();
  await expect(await openStep(page, 'triage')).toContainText('Answered byowner');
  await expect(await openStep(page, 'escalate')).toContainText('queuetier2');

  await page.getByRole('link', { name: 'Governance' }).click();
  await expect(page.getByRole('region', { name: 'Manual decisions' })).toContainText('triage100%billing-support2 of 2');
  await page.getByRole('link', { name: /^Server/ }).click();
  await expect(page.getByRole('region', { name: 'Connection' })).toContainText(`URL${aip.url}Backendfilesystem`);
  await expect(button(page, 'Make a token')).toBeVisible();
});

test('the same journey works on any server, with a worker elsewhere', ANYWHERE, async ({ page, aip }) => {
  await signIn(page, await aip.anyServerWith(billing()));
  aip.command('worker');
  await runBothMessages(page, 'e2e-billing-support');

  await page.goto(`${aip.url}/console/runs?name=e2e-billing-support&status=done`);
  await page.getByRole('row').nth(1).click();
  await expect(await openStep(page, 'reply')).toContainText('It was, and all of it comes back.');
  await page.goto(`${aip.url}/console/governance?name=e2e-billing-support`);
  await expect(page.getByRole('region', { name: 'Manual decisions' })).toContainText('triage');
});

test('the same journey works through `next start`, which can be stopped with the console open', async ({
  page,
  aip,
  expectedErrors,
}) => {
  const next = aip.node([path.resolve('scripts/next.mjs'), 'start', process.cwd(), '-p', '0', '-H', '127.0.0.1']);
  aip.url = await next.printed(/http:\/\/127\.0\.0\.1:\d+(?=\s)/);
  await aip.publish(billing());
  aip.command('worker');
  await signIn(page, await aip.link());
  await runBothMessages(page);

  expectedErrors.push(/net::ERR_/);
  await next.stop();
  await expect(button(page, 'Reconnecting')).toBeVisible();
});
