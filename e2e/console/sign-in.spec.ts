import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { button } from './support/journey.ts';
import { billing } from './support/skills.ts';
import { expect, expectAccessible, signIn, test } from './support/test.ts';

const PASSWORD = 'correct horse battery';
const REFUSED = /status of 401.*api\/auth\/callback/;

async function enter(page, name: string, password: string): Promise<void> {
  await page.getByLabel('Name').fill(name);
  await page.getByLabel('Password').fill(password);
  const answered = page.waitForResponse('**/api/auth/callback/password');
  await button(page, 'Sign in').click();
  await answered;
}

async function listening(server): Promise<string> {
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}

test('a link works once, on whichever host was typed, and fetching it spends nothing', async ({
  page,
  context,
  aip,
  expectedErrors,
}) => {
  await aip.serve();
  const link = (await aip.link()).replace('localhost', '127.0.0.1');
  const { headers } = await fetch(link);
  expect(headers.get('content-security-policy')).toMatch(
    /default-src 'self'; script-src 'self' 'nonce-[^']+';.*frame-ancestors 'none'/,
  );

  await signIn(page, link);
  expect(new URL(page.url()).hostname).toBe('127.0.0.1');
  await expect(page.getByRole('heading', { name: 'The catalog is empty' })).toBeVisible();
  const session = (await context.cookies()).find(({ name }) => name === 'aip.session');
  expect(session).toMatchObject({ httpOnly: true, sameSite: 'Lax' });
  expect(await page.evaluate(async () => (await fetch('/api/auth/session')).text())).not.toContain(session.value);

  expectedErrors.push(REFUSED, /status of 401/);
  await button(page, 'Account: owner').click();
  await page.getByRole('menuitem', { name: 'Sign out' }).click();
  await page.waitForURL('**/sign-in*');
  const withOldCookie = await fetch(`${aip.url}/access/me`, { headers: { cookie: `aip.session=${session.value}` } });
  expect(withOldCookie.status).toBe(401);

  const tab = await context.newPage();
  await tab.goto(link);
  await expect(tab.getByRole('main').getByRole('alert')).toContainText('has been used');
  expect(tab.url()).not.toContain('code=');
  await expectAccessible(tab);

  // Pasted over the sign-in page, a link changes only the fragment, and loads nothing.
  await signIn(tab, (await aip.link()).replace('localhost', '127.0.0.1'));
});

test('a password leads to the page that was asked for, until its user is disabled', async ({
  page,
  aip,
  expectedErrors,
}) => {
  expectedErrors.push(/status of 401/);
  await aip.serve();
  await aip.call('/access/users', { name: 'auditor', scopes: ['read'], password: PASSWORD });
  await page.goto(`${aip.url}/console/runs?status=failed`);

  await enter(page, 'auditor', 'not the password');
  await expect(page.getByRole('main').getByRole('alert')).toHaveText('That name and password do not match.');
  await enter(page, 'auditor', PASSWORD);
  await page.waitForURL('**/console/runs?status=failed');
  await expect(button(page, 'Account: auditor')).toBeVisible();

  await aip.call('/access/users/auditor/disable', {});
  await expect(page.getByRole('heading', { name: 'Sign in to AIP' })).toBeVisible();
});

test('guessing is cut off, and signing in never leads to another site', async ({ page, aip, expectedErrors }) => {
  expectedErrors.push(REFUSED);
  await aip.serve();
  await aip.call('/access/users', { name: 'auditor', scopes: ['read'], password: PASSWORD });
  await page.goto(`${aip.url}/console/sign-in?next=//127.0.0.1:${new URL(aip.url).port}/healthz`);
  for (let guess = 0; guess < 6; guess++) await enter(page, 'stranger', `guess number ${guess}`);
  await expect(page.getByRole('main').getByRole('alert')).toContainText('Too many wrong passwords');

  await enter(page, 'auditor', PASSWORD);
  await page.waitForURL(`${aip.url}/console`);
});

test('a page on another port cannot act with the session', async ({ page, aip, expectedErrors }) => {
  await aip.serve();
  await signIn(page, await aip.link());
  const form = `<form method="post" action="${aip.url}/access/users" enctype="text/plain">
    <input name='{"name":"' value='"}'><button>Send</button></form>`;
  const other = await listening(
    createServer((_, response) => response.setHeader('content-type', 'text/html').end(form)),
  );
  await page.goto(other.replace('127.0.0.1', 'localhost'));

  expectedErrors.push(/status of 403/);
  const [response] = await Promise.all([page.waitForResponse('**/access/users'), button(page, 'Send').click()]);
  expect((await response.request().allHeaders()).cookie).toContain('aip.session=');
  expect(response.status()).toBe(403);
  expect((await aip.call('/access/users')).map(({ name }) => name)).toEqual(['owner', 'reader']);
});

test('OIDC lets a newcomer in with no scopes, until an admin gives some', async ({
  page,
  context,
  aip,
  expectedErrors,
}) => {
  const listener = createServer();
  const issuer = await listening(listener);
  const config = path.join(aip.home, 'server.toml');
  writeFileSync(
    config,
    `[oidc]\nissuer = "${issuer}"\nclient_id = "aip"\nclient_secret = "shared"\nname = "Test ID"\n`,
  );
  await aip.serve('--config', config);
  await aip.publish(billing());

  const { Provider } = await import('oidc-provider');
  const provider = new Provider(issuer, {
    clients: [{ client_id: 'aip', client_secret: 'shared', redirect_uris: [`${aip.url}/api/auth/callback/oidc`] }],
    claims: { profile: ['preferred_username'] },
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, preferred_username: 'analyst' }) }),
    // Its own sign-in pages fetch a font from another host, so the test plays that part.
    features: { devInteractions: { enabled: false } },
    pkce: { required: () => true },
    ttl: { Interaction: 600, Grant: 600, Session: 600, AccessToken: 600, IdToken: 600 },
  });
  listener.on('request', async (request, response) => {
    if (!request.url.startsWith('/interaction/')) return provider.callback()(request, response);
    const grant = new provider.Grant({ accountId: 'subject-1', clientId: 'aip' });
    grant.addOIDCScope('openid profile email');
    await provider.interactionFinished(request, response, {
      login: { accountId: 'subject-1' },
      consent: { grantId: await grant.save() },
    });
  });

  const signInByProvider = async (): Promise<void> => {
    await context.clearCookies();
    await page.goto(`${aip.url}/console`);
    await button(page, 'Continue with Test ID').click();
  };
  await signInByProvider();
  await expect(page.getByText('You are signed in as analyst.')).toBeVisible();
  await expectAccessible(page);

  await aip.call('/access/users/analyst', { scopes: ['read'] });
  await button(page, 'Check again').click();
  await expect(page.getByRole('article', { name: 'billing-support' })).toBeVisible();

  expectedErrors.push(/status of 401/);
  await aip.call('/access/users/analyst/disable', {});
  // Not waitForURL, which fails when a second refused call starts the same navigation again.
  await expect(page).toHaveURL(/\/sign-in/);
  await signInByProvider();
  await expect(page.getByRole('main').getByRole('alert')).toContainText('The sign-in was not completed');
});
