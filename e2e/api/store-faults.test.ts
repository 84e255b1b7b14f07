import { expect, test } from 'vitest';
import { end, router, task } from '../../lib/format/testing/skills.ts';
import { freshBackend, freshFolder, NEO4J } from '../../lib/store/testing/fresh-store.ts';
import { machine } from '../support/machine.ts';
import { ANGRY, CALM, nodeSkill } from '../support/procedures.ts';
import { kindOf, serve } from '../support/server.ts';
import { IMAGES } from '../support/store-image.ts';

const { take, putBack } = IMAGES[NEO4J ? 'neo4j' : 'filesystem'];

async function verified(api) {
  const { client, cwd } = machine(api);
  const { file } = await client.audit.export({ out: `${cwd}/all.jsonl` });
  return client.audit.verify(file);
}

test('a live server goes on from an older store that is restored under it', async () => {
  const api = await serve();
  await api.publish();
  const paused = await api.start();
  const image = await take(api.backend);
  const [moved, lost, user] = [await api.answer(paused, CALM), await api.start(), await api.user('later', ['run'])];
  await user.start();
  await putBack(api.backend, image);

  expect(kindOf(await api.tryAnswer(moved, { reply: 'Lost' }))).toBe('409 stale_run');
  expect(kindOf(await api.tryAnswer(lost, CALM))).toBe('404 not_found');
  await expect(user.start()).rejects.toThrow('invalid_token');
  expect((await api.answer(paused, ANGRY)).paused).toBe('execute');
  expect(await verified(api)).toMatchObject({ runs: 1, faults: [] });
});

test('a server never adds to a log that another has written anew since a restore', async () => {
  const api = await serve();
  const other = await serve({ backend: api.backend });
  await api.publish();
  const paused = await api.start();
  const image = await take(api.backend);
  const moved = await api.answer(paused, CALM);
  await putBack(api.backend, image);
  expect((await other.answer(paused, { ...CALM, billing: false })).version).toBe(moved.version);

  expect((await api.answer(moved, { reply: 'Yes' })).state).toEqual({ billing: false, reply: 'Yes' });
  expect(await verified(api)).toMatchObject({ runs: 1, faults: [] });
});

test('all old receipts go in one round of tidying', async () => {
  const api = await serve();
  const { runs } = api.service.store;
  const old = {
    actor_id: 'a',
    fingerprint: '',
    run_id: '',
    from_version: 0,
    to_version: 1,
    created_at: '2020-01-01T00:00:00.000Z',
  };
  const receipts = Array.from({ length: 6_000 }, (_, key) => ({ ...old, key: String(key) }));
  await runs.putReceipts([...receipts, { ...old, key: 'new', created_at: new Date().toISOString() }]);
  await api.service.tidy();
  expect((await runs.receipts({ limit: 9 })).items).toMatchObject([{ key: 'new' }]);
});

test('a large input in a loop is stored once, and read back with every step, from a copy too', async () => {
  const api = await serve({ backend: freshFolder() });
  const steps = [
    task('draft', { text: 'string' }, { again: 'boolean' }, 'by-again'),
    router('by-again', 'again', { true: 'draft', false: 'end' }),
    end({ text: 'string' }),
  ];
  await api.publish(nodeSkill(steps, '', { 'assets/task.md': 'Read {text}' }));
  const text = '😀'.repeat(500_000);
  let reply = await api.start({ input: { text } });
  for (let round = 1; round <= 20; round++) reply = await api.answer(reply, { again: round < 20 });

  const backend = await freshBackend();
  const { uri, root, user, password } = backend;
  const box = machine(undefined, NEO4J && { NEO4J_USERNAME: user, NEO4J_PASSWORD: password });
  expect(await box.aip('db', 'copy', '--from', api.backend.root, '--to', uri ?? root)).toMatchObject({ code: 0 });
  const copy = await serve({ backend });
  const path = `/runs/${reply.run_id}`;
  expect(JSON.stringify(await copy.get(`${path}/log?encoding=stored`)).length).toBeLessThan(text.length * 1.05);
  const isWhole = ({ input, result }) => input.text === text && result.task === `Read ${text}`;
  expect((await copy.get(path)).history.filter(isWhole)).toHaveLength(20);
  expect((await copy.get(`${path}/log?cursor=39&limit=1`)).map(({ payload }) => isWhole(payload))).toEqual([true]);
  const brief = await copy.get(`${path}?detail=brief`);
  expect(brief.history.filter(isWhole)).toHaveLength(1);
  expect(brief.history.slice(1, 3)).toMatchObject([
    { input: { again: true } },
    { inputs: ['text'], result: { answer: { again: true } } },
  ]);
  expect(JSON.stringify(await copy.get(`${path}/log?detail=brief`)).length).toBeLessThan(text.length * 1.05);
  expect(await copy.get('/procedures/demo/replay')).toMatchObject({ runs: 1, same: 1 });
  expect(await verified(copy)).toMatchObject({ runs: 1, faults: [] });
});
