import { beforeEach, expect, test } from 'vitest';
import { machine } from '../support/machine.ts';
import { callsTo, kindOf, serve } from '../support/server.ts';

const PASSWORD = 'correct horse';

let api;
let sessions;
beforeEach(async () => {
  api = await serve();
  sessions = api.service.sessions;
});

const me = (secret) => callsTo(api.url).call('GET', '/access/me', undefined, { cookie: `aip.session=${secret}` });

test("a password's session follows its user's scopes, and ends when the password changes", async () => {
  const box = machine(api);
  await box.launch(['user', 'add', 'auditor', '--scopes', 'read', '--password'], { stdin: `${PASSWORD}\r\n` }).ended;
  const secret = await sessions.signInWithPassword('Auditor', PASSWORD);
  await box.aip('user', 'set', 'auditor', '--scopes', 'read,review');
  expect((await me(secret)).body).toMatchObject({ actor: { name: 'auditor' }, scopes: ['read', 'review'] });
  expect(JSON.stringify([await api.service.store.access.credentials({}), await api.get('/access/log')])).not.toContain(
    PASSWORD,
  );

  await api.must('POST', '/access/users/auditor', { password: 'another one entirely' });
  expect(kindOf(await me(secret))).toBe('401 invalid_token');
  await expect(sessions.signInWithPassword('auditor', PASSWORD)).rejects.toThrow('do not match');
});

test('a short password, or one for a service, is refused and adds nobody', async () => {
  expect(kindOf(await api.call('POST', '/access/users', { name: 'a', password: 'short' }))).toBe('422 invalid_request');
  expect(kindOf(await api.call('POST', '/access/users', { name: 'a', kind: 'service', password: PASSWORD }))).toBe(
    '422 invalid_request',
  );
  expect(await api.get('/access/users')).toHaveLength(2);
});

test('guesses sent together are cut off after five, until the name has waited', async () => {
  await api.must('POST', '/access/users', { name: 'auditor', password: PASSWORD });
  const guesses = await Promise.allSettled(
    [...'1234567'].map((guess) => sessions.signInWithPassword('auditor', guess)),
  );
  expect(guesses.map(({ reason }) => reason.kind)).toEqual([
    ...Array(5).fill('invalid_token'),
    'too_many_attempts',
    'too_many_attempts',
  ]);
  await api.pass(31);
  expect(kindOf(await me(await sessions.signInWithPassword('auditor', PASSWORD)))).toBe('200 ok');
});

test("someone new from a provider has no scopes, and never takes over a user's name", async () => {
  const claims = { issuer: 'https://login.example', subject: '1', name: 'owner' };
  const first = (await me(await sessions.signInWithOidc(claims))).body;
  expect(first).toMatchObject({ actor: { name: 'owner-2' }, scopes: [] });
  expect((await me(await sessions.signInWithOidc({ ...claims, name: 'renamed' }))).body.actor.id).toBe(first.actor.id);
  await api.must('POST', '/access/users/owner-2/disable');
  await expect(sessions.signInWithOidc(claims)).rejects.toThrow('disabled');
});
