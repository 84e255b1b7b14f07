import { request } from 'node:http';
import { beforeEach, describe, expect, test } from 'vitest';
import { ROUTES } from '../../lib/api/app.ts';
import { SCOPES } from '../../lib/protocol/access/scopes.ts';
import { ANGRY, CALM, INPUT, triage } from '../support/procedures.ts';
import { callsTo, kindOf, serve, upload } from '../support/server.ts';

let api;
beforeEach(async () => {
  api = await serve({ flags: { 'read-token': 'read-token', 'allow-origin': ['https://app.example'] } });
  await api.publish();
});

const CATALOG = 'read run work review publish';
const ANYONE = SCOPES.join(' ');

/** For each route, the scopes that let a caller use it on someone else's delegated run, and a body that it takes. */
const RIGHTS = {
  'POST /runs': ['run', { name: 'demo', input: INPUT }],
  'POST /runs/:id/result': ['review', { version: 1, answer: CALM }],
  // It needs "run" and the sight of the parent, which no one scope gives.
  'POST /runs/:id/fork': ['', { at: 'triage' }],
  'POST /runs/:id/claim': ['work'],
  'POST /runs/:id/renew': ['work', { version: 1 }],
  'POST /runs/:id/cancel': ['review'],
  'GET /runs': ['read run work review'],
  'GET /runs/:id': ['read work review'],
  'GET /runs/:id/pause': ['read work review'],
  'GET /runs/:id/log': ['read work review'],
  'GET /workers': ['read run work review'],
  'POST /workers/poll': ['work', { worker: 'w', host: 'h', all: true }],
  'DELETE /workers/:name': ['run work'],
  'GET /catalog': [CATALOG],
  'GET /catalog/search': [CATALOG],
  'POST /catalog': ['publish', upload(triage())],
  'GET /catalog/:ref': [CATALOG],
  'GET /catalog/:ref/files': [CATALOG],
  'GET /catalog/:ref/files/:path{.+}': [CATALOG],
  'POST /catalog/:name/pin': ['publish', { revision: null }],
  'POST /catalog/:name/retire': ['publish', { revision: 'absent' }],
  'GET /procedures/:ref/capabilities': [CATALOG],
  'POST /procedures/:ref/peek': [CATALOG],
  'GET /governance': ['read'],
  'GET /governance/:query': ['read'],
  'PUT /governance/:query': ['admin', { cypher: 'RETURN 1' }],
  'DELETE /governance/:query': ['admin'],
  'GET /procedures/:ref/replay': ['read'],
  'POST /procedures/replay': ['read', upload(triage())],
  'GET /audit/key': ['read'],
  'GET /audit/export': ['read'],
  'GET /events': [CATALOG],
  'POST /access/users/:name': ['admin'],
  'GET /metrics': ['read'],
  'GET /due-work': ['read'],
  'GET /access/me': [ANYONE],
  'GET /access/users': ['admin'],
  'POST /access/users': ['admin', { name: 'new' }],
  'POST /access/users/:name/disable': ['admin'],
  'GET /access/tokens': ['admin'],
  'POST /access/tokens': ['admin'],
  'POST /access/tokens/:id/revoke': ['admin'],
  'POST /access/links': [ANYONE],
  'GET /access/log': ['admin'],
};

test('every route admits exactly its scopes, and nobody without a token', async () => {
  const callers = [];
  for (const scope of SCOPES) callers.push([scope, await api.user(`has-${scope}`, [scope])]);
  const admitted = {};
  for (const { method, path } of ROUTES) {
    const key = `${method} ${path}`;
    const { run_id } = await api.start({ delegate: true });
    const url = path
      .replace(':id', run_id)
      .replace(/:(ref|name)/, 'demo')
      .replace(/:.*/, 'SKILL.md');
    const body = RIGHTS[key]?.[1];
    expect(kindOf(await callsTo(api.url).call(method, url, body)), key).toBe('401 missing_token');
    expect(kindOf(await callsTo(api.url, 'wrong').call(method, url, body)), key).toBe('401 invalid_token');
    admitted[key] = [];
    for (const [scope, caller] of callers) {
      const { status } = await caller.call(method, url, body);
      expect(status, key).not.toBe(500);
      if (status !== 403) admitted[key].push(scope);
    }
  }
  expect(admitted).toEqual(
    Object.fromEntries(Object.entries(RIGHTS).map(([key, [scopes]]) => [key, scopes.split(' ').filter(Boolean)])),
  );
  expect((await callsTo(api.url).call('GET', '/healthz')).body).toEqual({ status: 'ok' });
});

test('run shows a caller their own runs alone; read_token sees all, and answers only its own', async () => {
  const [runner, reader] = [await api.user('runner', ['run']), callsTo(api.url, 'read-token')];
  const [own] = [await runner.start(), await api.start()];
  expect((await runner.get('/runs')).map(({ run_id }) => run_id)).toEqual([own.run_id]);
  expect(await reader.get('/runs')).toHaveLength(2);
  expect(kindOf(await reader.tryAnswer(own, CALM))).toBe('403 forbidden');
  expect((await reader.answer(await reader.start(), CALM)).paused).toBe('client_task');
});

test("a worker passes on a model's answers for delegated runs, and nothing of its own", async () => {
  const worker = await api.user('worker', ['work'], 'service');
  const model = { resolver: 'llm', model: 'm' };
  const [delegated, kept] = [await api.start({ delegate: true }), await api.start()];
  expect(kindOf(await worker.tryAnswer(kept, ANGRY, { attribution: model }))).toBe('403 forbidden');
  expect(
    kindOf(await worker.tryAnswer(delegated, ANGRY, { attribution: { ...model, reviewed: true, proposed: ANGRY } })),
  ).toBe('403 forbidden');
  const review = await worker.answer(delegated, ANGRY, { attribution: model });
  expect(kindOf(await worker.tryAnswer(review, {}))).toBe('403 forbidden');
});

describe('tokens', () => {
  test.each([
    ['revoking it', (runner) => `/access/tokens/${runner.tokenId}/revoke`],
    ['disabling its owner', () => '/access/users/runner/disable'],
  ])('%s holds from the next request, on a server that has it cached', async (_, path) => {
    const runner = await api.user('runner', ['run']);
    const elsewhere = callsTo((await serve({ backend: api.backend })).url, runner.token);
    const paused = await elsewhere.start();
    await api.must('POST', path(runner));
    expect(kindOf(await elsewhere.tryAnswer(paused, CALM))).toBe('401 invalid_token');
    expect(await api.logOf(paused)).toHaveLength(1);
  });

  test('may have fewer scopes than their owner, never more, and may expire', async () => {
    await api.user('auditor', ['read', 'run']);
    expect(kindOf(await api.call('POST', '/access/tokens', { principal: 'auditor', scopes: ['admin'] }))).toBe(
      '422 invalid_request',
    );
    const { token, id } = await api.must('POST', '/access/tokens', {
      principal: 'auditor',
      scopes: ['read'],
      expires_in_days: 1,
    });
    const narrow = callsTo(api.url, token);
    expect(await narrow.get('/access/me')).toMatchObject({
      actor: { name: 'auditor', kind: 'user', token_id: id },
      scopes: ['read'],
    });
    expect(JSON.stringify([await api.get('/access/tokens'), await api.get('/access/log')])).not.toContain(token);
    await api.pass(86_401);
    expect(kindOf(await narrow.call('GET', '/catalog'))).toBe('401 invalid_token');
  });

  test('a name is taken in any letter case, and the owner cannot be disabled', async () => {
    expect(kindOf(await api.call('POST', '/access/users', { name: 'OWNER' }))).toBe('409 conflict');
    expect(kindOf(await api.call('POST', '/access/users/owner/disable'))).toBe('409 conflict');
  });
});

describe('a sign-in link', () => {
  const codeFrom = async (maker) => (await maker.must('POST', '/access/links')).path.split('=')[1];
  const withSession = (secret) => (method, path, body, headers) =>
    callsTo(api.url).call(method, path, body, { cookie: `aip.session=${secret}`, ...headers });

  test("opens one session, with its maker's scopes, that ends with the maker's token", async () => {
    const runner = await api.user('runner', ['run']);
    const code = await codeFrom(runner);
    expect(kindOf(await callsTo(api.url, code).call('GET', '/catalog'))).toBe('401 invalid_token');
    const attempts = await Promise.allSettled([1, 2, 3].map(() => api.service.sessions.redeemLink(code)));
    const opened = attempts.filter(({ status }) => status === 'fulfilled');
    expect(opened).toHaveLength(1);

    const session = withSession(opened[0].value);
    expect((await session('GET', '/access/me')).body).toMatchObject({ actor: { name: 'runner' }, scopes: ['run'] });
    await api.must('POST', `/access/tokens/${runner.tokenId}/revoke`);
    expect(kindOf(await session('GET', '/access/me'))).toBe('401 invalid_token');
  });

  test('expires', async () => {
    const code = await codeFrom(api);
    await api.pass(1_801);
    await expect(api.service.sessions.redeemLink(code)).rejects.toThrow('has expired');
  });

  test("its session writes only from the console's own origin", async () => {
    const session = withSession(await api.service.sessions.redeemLink(await codeFrom(api)));
    const start = async (headers) => kindOf(await session('POST', '/runs', { name: 'demo', input: INPUT }, headers));
    expect(await start({ origin: api.url })).toBe('201 ok');
    for (const headers of [{}, { origin: 'http://localhost:1' }, { origin: 'null' }])
      expect(await start(headers)).toBe('403 forbidden');
  });
});

test('only the origins that are allowed get CORS', async () => {
  const allowed = async (origin) =>
    (await api.call('OPTIONS', '/runs', undefined, { origin })).headers.get('access-control-allow-origin');
  expect([await allowed('https://app.example'), await allowed('http://localhost:3000')]).toEqual([
    'https://app.example',
    null,
  ]);
});

test('localhost_open admits this machine, and not a page, a rebound name or a proxy', async () => {
  const open = await serve({ backend: api.backend, flags: { 'localhost-open': true } });
  const status = (headers) =>
    new Promise((resolve) =>
      request(`${open.url}/catalog`, { headers }, (reply) => resolve(reply.resume().statusCode)).end(),
    );
  expect(await status({})).toBe(200);
  for (const headers of [
    { origin: 'http://localhost:3000' },
    { host: 'rebound.example' },
    { 'x-forwarded-for': '203.0.113.9' },
  ]) {
    expect(await status(headers)).toBe(401);
  }
});

test('users are listed by name', async () => {
  const api = await serve();
  for (const name of ['Zed', 'amy']) await api.must('POST', '/access/users', { name });
  expect((await api.get('/access/users')).map(({ name }) => name)).toEqual(['amy', 'owner', 'reader', 'Zed']);
});
