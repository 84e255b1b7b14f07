import { beforeEach, describe, expect, test } from 'vitest';
import { catalogEntrySchema, revisionInfoSchema } from '../../lib/protocol/catalog/catalog.ts';
import { CALM, INPUT, triage } from '../support/procedures.ts';
import { kindOf, serve, upload } from '../support/server.ts';

let api;
beforeEach(async () => {
  api = await serve();
});

const variant = (number) => triage({ template: `Version ${number}: {message}` });
const resolved = async (ref) => (await api.get(`/catalog/${ref}`)).revision;

describe('publishing', () => {
  test('describes the procedure as the protocol has it', async () => {
    const published = await api.call('POST', '/catalog', upload(triage()));
    const { revision } = published.body;
    expect(published).toMatchObject({ status: 201, body: { name: 'demo', id: `demo@${revision}`, warnings: [] } });
    expect(catalogEntrySchema.parse((await api.get('/catalog'))[0])).toMatchObject({
      name: 'demo',
      pinned: null,
      latest: revision,
    });
    expect(revisionInfoSchema.parse(await api.get('/catalog/demo'))).toMatchObject({
      example_input: { message: '<message>' },
      start: { step: 'triage', kind: 'decision', inputs: { message: 'string' } },
      steps: { triage: 'decision', 'by-tone': 'router', escalate: 'execution', reply: 'client_task', end: 'end' },
      branches: [
        { router: 'by-tone', value: 'angry', to: 'escalate' },
        { router: 'by-tone', value: 'calm', to: 'reply' },
      ],
      questions: [
        { name: 'billing', threshold: null },
        { name: 'tone', criteria: '{"angry":null,"calm":null}' },
      ],
      requires: { interpreter: { name: 'node', version: null }, packages: [], tools: [] },
      published_by: { name: 'owner' },
    });
  });

  test('the same bytes again change nothing, and earlier bytes become the latest again', async () => {
    const [first, second] = [await api.publish(variant(1)), await api.publish(variant(2))];
    await api.publish({ ...variant(2), '.DS_Store': 'x', '.git/config': 'x' });
    expect(await api.get('/access/log?name=demo')).toHaveLength(2);
    await api.publish(variant(1));
    expect((await api.get('/catalog'))[0].revisions.map(({ revision }) => revision)).toEqual([
      first.revision,
      second.revision,
    ]);
  });

  test('10 equal and 10 different folders at once, through two servers, give 11 revisions', async () => {
    const servers = [api, await serve({ backend: api.backend })];
    const replies = await Promise.all(
      Array.from({ length: 20 }, (_, index) =>
        servers[index % 2].call('POST', '/catalog', upload(variant(Math.max(index, 9)))),
      ),
    );
    expect(new Set(replies.map(kindOf))).toEqual(new Set(['201 ok']));
    expect((await api.get('/catalog'))[0].revisions).toHaveLength(11);
  });

  test.each([
    ['../out.txt', 'unsafe_path'],
    ['/etc/x', 'unsafe_path'],
    ['.git/../../x', 'unsafe_path'],
    ['SKILL.md', 'missing_frontmatter'],
  ])('a skill with a bad %s is refused, and nothing is stored', async (path, kind) => {
    const reply = await api.call('POST', '/catalog', upload({ ...triage(), [path]: 'x' }));
    expect(kindOf(reply)).toBe('422 invalid_skill');
    expect(reply.body.error.issues).toMatchObject([{ kind, path }]);
    expect(await api.get('/catalog')).toEqual([]);
  });

  test('bytes that are not base64 are refused, not skipped', async () => {
    const reply = await api.call('POST', '/catalog', { files: [{ path: 'SKILL.md', bytes_b64: 'a b!' }] });
    expect(reply.body.error).toMatchObject({
      kind: 'invalid_request',
      message: expect.stringContaining('must be base64'),
    });
  });

  test('files come back byte for byte, and never as a page', async () => {
    const bytes = Buffer.from([0x3c, 0, 255, 13, 10]);
    await api.must(
      'POST',
      '/catalog',
      upload({ ...triage(), 'source/a b%é.html': bytes }, { 'source/a b%é.html': 0o104755 }),
    );
    const file = await api.call('GET', `/catalog/demo/files/source/${encodeURIComponent('a b%é.html')}`);
    expect(file.body).toEqual(bytes);
    expect(file.headers.get('content-type')).toBe('application/octet-stream');
    expect(await api.get('/catalog/demo/files')).toContainEqual(expect.objectContaining({ size: 5, mode: 0o755 }));
    expect(kindOf(await api.call('GET', '/catalog/demo/files/absent'))).toBe('404 not_found');
  });
});

describe('pins and retirement', () => {
  let older;
  let newer;
  beforeEach(async () => {
    [older, newer] = [(await api.publish(variant(1))).revision, (await api.publish(variant(2))).revision];
  });

  test('a pin decides the name, and not @latest', async () => {
    expect(await api.must('POST', '/catalog/demo/pin', { revision: older })).toEqual({ name: 'demo', pinned: older });
    expect([await resolved('demo'), await resolved('demo@latest')]).toEqual([older, newer]);
    expect((await api.get('/catalog/search?q=tests'))[0].revision).toBe(older);
    await api.must('POST', '/catalog/demo/pin', { revision: null });
    expect(await resolved('demo')).toBe(newer);
    expect(kindOf(await api.call('GET', `/catalog/demo@${older.slice(0, 8)}`))).toBe('404 not_found');
  });

  test('a pin holds at once on another server that has the name cached', async () => {
    const other = await serve({ backend: api.backend });
    expect((await other.start()).revision).toBe(newer);
    await api.must('POST', '/catalog/demo/pin', { revision: older });
    expect((await other.start()).revision).toBe(older);
  });

  test('while a name is pinned, starting another revision needs publish', async () => {
    await api.must('POST', '/catalog/demo/pin', { revision: older });
    const runner = await api.user('runner', ['run']);
    expect(kindOf(await runner.call('POST', '/runs', { name: 'demo', revision: 'latest', input: INPUT }))).toBe(
      '403 forbidden',
    );
    expect((await api.start({ revision: newer })).revision).toBe(newer);
  });

  test('a retired revision loses its pin and cannot be pinned or started, and its runs finish', async () => {
    await api.must('POST', '/catalog/demo/pin', { revision: newer });
    const paused = await api.start();
    expect(await api.must('POST', '/catalog/demo/retire', { revision: newer })).toEqual({
      name: 'demo',
      retired: newer,
    });
    expect(await resolved('demo')).toBe(older);
    expect(kindOf(await api.call('POST', '/catalog/demo/pin', { revision: newer }))).toBe('409 conflict');
    expect(kindOf(await api.call('POST', '/runs', { name: 'demo', revision: newer, input: INPUT }))).toBe(
      '409 conflict',
    );
    expect((await api.answer(paused, CALM)).task).toBe('Version 2: Charged twice');

    await api.must('POST', '/catalog/demo/retire', { revision: older });
    expect(kindOf(await api.call('GET', '/catalog/demo'))).toBe('404 not_found');
    expect(await api.get('/catalog/search?q=demo')).toEqual([]);
    expect((await api.get(`/catalog/demo@${older}`)).retired).toBe(true);
    expect((await api.get('/access/log?name=demo')).map(({ action }) => action)).toEqual([
      'retire',
      'retire',
      'pin',
      'publish',
      'publish',
    ]);
  });
});

describe('search', () => {
  const named = (name, description) => {
    const files = triage();
    return {
      ...files,
      'SKILL.md': files['SKILL.md'].replace('name: demo', `name: ${name}`).replace('A skill for tests.', description),
    };
  };
  const found = async (q) => (await api.get(`/catalog/search?q=${encodeURIComponent(q)}`)).map(({ name }) => name);

  test('an exact name comes first, and nonsense finds nothing', async () => {
    await api.publish(named('refund', 'Pay the money back.'));
    await api.publish(named('refund-refund', 'Refund a refund of the refund.'));
    expect(await found('Refund')).toEqual(['refund', 'refund-refund']);
    for (const q of ['zzqx', 'the zzqx', '', '"(*: -^~', 'zzqx OR NOT']) expect(await found(q)).toEqual([]);
  });

  test('a procedure may be named "search"', async () => {
    await api.publish(named('search', 'Look.'));
    expect((await api.get('/catalog/search')).name).toBe('search');
  });
});

test('peek follows the routers whose keys it is given', async () => {
  await api.publish();
  const peek = (body) => api.call('POST', '/procedures/demo/peek', body);
  expect((await peek({ payload: {} })).body.step).toBe('triage');
  expect((await peek({ after: 'triage', payload: CALM })).body).toEqual({
    step: 'reply',
    kind: 'client_task',
    inputs: { message: 'string' },
  });
  expect((await peek({ after: 'triage' })).body).toMatchObject({
    branch_on: 'tone',
    branches: { angry: { step: 'escalate' } },
  });
  expect(kindOf(await peek({ after: 'nowhere' }))).toBe('422 invalid_input');
  expect(await api.get('/procedures/demo/capabilities')).toMatchObject({
    executes_scripts: false,
    persists_runs: true,
  });
  expect(await api.get('/runs')).toEqual([]);
});

test("a skill that holds its author's .env is not published, though a sample of one is", async () => {
  const api = await serve();
  const { body } = await api.call('POST', '/catalog', upload({ ...triage(), 'scripts/.env.local': 'KEY=secret' }));
  expect(body.error).toMatchObject({ kind: 'invalid_skill', issues: [{ path: 'scripts/.env.local' }] });
  expect(await api.get('/catalog')).toEqual([]);
  expect((await api.publish({ ...triage(), '.env.example': 'KEY=' })).name).toBe('demo');
});
