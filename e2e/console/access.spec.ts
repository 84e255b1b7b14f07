import { button, CALM, choose, region } from './support/journey.ts';
import { billing } from './support/skills.ts';
import { expect, expectAccessible, signIn, test } from './support/test.ts';

test('an admin adds a user, changes their scopes, makes and revokes a token, and disables them', async ({
  page,
  aip,
}) => {
  await aip.serve();
  await signIn(page, await aip.link());
  await page.getByRole('link', { name: /^Server/ }).click();
  const dialog = page.getByRole('dialog');
  const user = region(page, 'Users').getByRole('row', { name: 'support-lead' });

  await button(page, 'Add a user').click();
  await dialog.getByLabel('Name').fill('support-lead');
  await expectAccessible(page);
  await button(dialog, 'Add').click();
  await button(user, 'Edit').click();
  await dialog.getByRole('checkbox', { name: 'review' }).check();
  await button(dialog, 'Save').click();
  await expect(user).toContainText('runreview');

  await button(page, 'Make a token').click();
  await dialog.getByLabel('Belongs to').selectOption('support-lead');
  await dialog.getByLabel('Label').fill('laptop');
  await dialog.getByRole('checkbox', { name: 'run' }).uncheck();
  await button(dialog, 'Make the token').click();
  const token = await dialog.getByText(/^aip_/).innerText();
  expect(await aip.call('/access/me', undefined, token)).toMatchObject({
    actor: { name: 'support-lead' },
    scopes: ['review'],
  });
  await button(dialog, 'Close').click();
  await expect(page.getByText(token)).toHaveCount(0);

  await button(page, 'Revoke').click();
  await button(dialog, 'Revoke').click();
  await expect(region(page, 'Tokens')).toContainText('Revoked');
  await expect(aip.call('/access/me', undefined, token)).rejects.toThrow('invalid_token');
  await button(user, 'Disable').click();
  await button(dialog, 'Disable').click();
  await expect(user).toContainText('Disabled');
  await expect(region(page, 'Recent changes')).toContainText('owner disabled support-lead');
});

test('controls follow the scopes', async ({ page, aip, expectedErrors }) => {
  await aip.serve();
  await aip.publish(billing());
  const { run_id } = await aip.start('billing-support', { message: CALM });
  const sections = page.getByRole('navigation', { name: 'Sections' }).getByRole('link');
  const forbidden = page.getByRole('heading', { name: 'You do not have access' });
  const controls = page
    .getByRole('main')
    .locator('a, button')
    .filter({ hasText: /^\s*(Publish|Run|Start a run|Run again|Answer|Cancel run|Add a user|Make a token)$/ });

  await signIn(page, await aip.link(await aip.user('auditor', ['read'])));
  await expect(sections).toHaveText(['Catalog', /^Inbox/, 'History', 'Governance']);
  for (const [screen, shows] of [
    ['', 'Handle a customer'],
    ['/catalog/billing-support/revisions', 'owner published'],
    [`/runs/${run_id}`, 'This waits for owner'],
    ['/server', 'Youauditor'],
  ]) {
    await page.goto(`${aip.url}/console${screen}`);
    await expect(page.getByRole('main')).toContainText(shows);
    await expect(controls.or(button(page, /^(Pin|Retire) /))).toHaveCount(0);
  }

  await expect(page.getByText('Demo data')).toHaveCount(0);

  await page.goto(await aip.link(await aip.user('keeper', ['admin'])));
  await expect(button(page, 'Add a user')).toBeVisible();

  await signIn(page, await aip.link(await aip.user('requester', ['run'])));
  await expect(sections).toHaveText(['Catalog', 'Run', 'Inbox', 'History']);
  await expect(controls).toHaveText(['Run']);
  expectedErrors.push(/status of 403/);
  for (const screen of [`/runs/${run_id}`, '/governance']) {
    await page.goto(`${aip.url}/console${screen}`);
    await expect(forbidden).toBeVisible();
  }
});

test('one whose session ends at a form is told that nothing was recorded', async ({ page, aip, expectedErrors }) => {
  expectedErrors.push(/status of 401/);
  await aip.serve();
  await aip.publish(billing());
  const { run_id } = await aip.start('billing-support', { message: CALM });
  await signIn(page, await aip.link(await aip.user('leaver', ['review'])));
  await page.goto(`${aip.url}/console/runs/${run_id}`);
  await choose(page, 'billing', 'Yes');
  await choose(page, 'tone', 'calm');
  await aip.call('/access/users/leaver/disable', {});
  await page.keyboard.press('Control+Enter');
  await expect(page.getByText('Your session has ended')).toContainText('it was not recorded');
});

test('a forbidden answer is refused in the same words as by the API and the CLI', async ({
  page,
  aip,
  expectedErrors,
}) => {
  await aip.serve();
  await aip.publish(billing());
  const run = await aip.start('billing-support', { message: CALM });
  const token = await aip.user('auditor', ['read', 'review']);
  await signIn(page, await aip.link(token));
  await page.goto(`${aip.url}/console/runs/${run.run_id}`);
  await choose(page, 'billing', 'Yes');
  await choose(page, 'tone', 'calm');
  // The page is not told of the lost scope, and so keeps its form.
  expectedErrors.push(/status of 403/);
  const known = await aip.call('/access/me', undefined, token);
  await page.route('**/access/me', (route) => route.fulfill({ json: known }));
  await aip.call('/access/users/auditor', { scopes: ['read'] });

  const answer = { billing: true, tone: 'calm' };
  const refusal = await aip.answer(run, answer, undefined, token).catch(({ message }) => message);
  const { kind, message } = JSON.parse(refusal.slice(refusal.indexOf('{'))).error;
  expect(kind).toBe('forbidden');
  await button(page, 'Answer').click();
  await expect(region(page, 'Current step').getByRole('alert')).toHaveText(message);
  const cli = aip.commandAs(token, 'resume', run.run_id, '--input', JSON.stringify(answer));
  expect(JSON.parse(await cli.printed(/(?<="message": ?)".*?[^\\]"/))).toBe(message);
  expect((await aip.call(`/runs/${run.run_id}`)).version).toBe(run.version);
});
