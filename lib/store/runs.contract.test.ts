import { beforeEach, describe, expect, test } from 'vitest';
import { freshBackend, openTestStore } from './testing/fresh-store.ts';
import { AT, change, newRun, OWNER, publish, YES } from './testing/records.ts';

const AGENT = { id: 'a1', name: 'agent', kind: 'service', token_id: 't1' };
const LATER = '2030-01-02T00:00:00.000Z';

let backend;
let store;
let skill;
beforeEach(async () => {
  backend = await freshBackend();
  store = await openTestStore(backend);
  skill = await publish(store);
});

async function started(options = {}) {
  const run = newRun(skill, await store.epoch(), options);
  expect(await store.runs.append(run.append)).toBe(true);
  return run;
}

async function moved(run, command, lease = null) {
  const next = run.next(command, lease);
  expect(await store.runs.append(next.append)).toBe(true);
  return next;
}

const ids = (rows) => rows.map(({ run_id }) => run_id);

describe('append', () => {
  test('keeps the row and the exact text of each entry, for any later connection', async () => {
    const first = await started({ text: '😀 請求 \u0000 \ud800 "\\' });
    const second = await moved(first, YES, LATER);
    const other = await openTestStore(backend);
    expect(await other.runs.row(first.id)).toEqual(second.append.row);
    expect(await other.runs.log(first.id, 0, 99)).toEqual([...first.append.sealed, ...second.append.sealed]);
    expect(await other.runs.log(first.id, 1, 2)).toEqual(second.append.sealed.slice(0, 1));
    expect(await other.runs.row('absent')).toBeUndefined();
  });

  test('of 20 from one version, through two connections, one lands', async () => {
    const run = await started();
    const stores = [store, await openTestStore(backend)];
    const landed = await Promise.all(
      Array.from({ length: 20 }, (_, index) => stores[index % 2].runs.append(run.next(YES).append)),
    );
    expect(landed.filter(Boolean)).toHaveLength(1);
    expect(await store.runs.log(run.id, 0, 99)).toHaveLength(3);
  });

  test('does not start a run twice', async () => {
    expect(await store.runs.append((await started()).append)).toBe(false);
  });

  test('writes nothing once the epoch has moved', async () => {
    const run = await started();
    const unborn = newRun(skill, await store.epoch());
    await change(store, []);
    expect(await Promise.all([run.next(YES), unborn].map(({ append }) => store.runs.append(append)))).toEqual([
      false,
      false,
    ]);
    expect(await store.runs.row(run.id)).toEqual(run.append.row);
    expect(await store.runs.row(unborn.id)).toBeUndefined();
  });

  test('one that fails takes no other of its commit with it, and leaves nothing of its own', async () => {
    const [good, bad, alsoGood] = [0, 1, 2].map(() => newRun(skill, 1));
    bad.append.sealed[0].payload = { unstorable: {} };
    const results = await Promise.allSettled([good, bad, alsoGood].map(({ append }) => store.runs.append(append)));
    expect(results.map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'fulfilled']);
    expect(ids((await store.runs.list({ limit: 9 })).items)).toEqual([alsoGood.id, good.id]);
  });
});

describe('receipts', () => {
  const withReceipt = (actor_id) => {
    const { id, append } = newRun(skill, 1);
    return {
      ...append,
      receipt: { actor_id, key: 'k', fingerprint: 'f', run_id: id, from_version: 0, to_version: 1, created_at: AT },
    };
  };

  test('a key is taken once for each actor, with its call', async () => {
    const appends = ['one', 'one', 'two'].map(withReceipt);
    expect(await Promise.all(appends.map((append) => store.runs.append(append)))).toEqual([true, false, true]);
    expect(await store.runs.receipt('one', 'k')).toEqual(appends[0].receipt);
    expect(await store.runs.row(appends[1].row.run_id)).toBeUndefined();
  });

  test('two connections cannot both take a key', async () => {
    const stores = [store, await openTestStore(backend)];
    const landed = await Promise.all(stores.map((each) => each.runs.append(withReceipt('one'))));
    expect(landed.filter(Boolean)).toHaveLength(1);
    expect((await store.runs.list({ limit: 9 })).items).toHaveLength(1);
  });

  test('are forgotten only once old', async () => {
    await store.runs.append(withReceipt('one'));
    await store.runs.forgetReceipts(AT);
    expect(await store.runs.receipt('one', 'k')).toBeDefined();
    await store.runs.forgetReceipts(LATER);
    expect(await store.runs.receipt('one', 'k')).toBeUndefined();
  });
});

describe('list', () => {
  test('pages newest first, unmoved by runs that start meanwhile, even within one millisecond', async () => {
    const runs = [];
    for (let count = 0; count < 5; count++) runs.unshift((await started({ at: AT })).id);
    const first = await store.runs.list({ limit: 3 });
    await started();
    const second = await store.runs.list({ limit: 3, cursor: first.next });
    expect(ids([...first.items, ...second.items])).toEqual(runs);
    expect(second.next).toBeNull();
    await expect(store.runs.list({ limit: 3, cursor: 'nonsense' })).rejects.toMatchObject({ kind: 'invalid_request' });
  });

  test('filters', async () => {
    const [paused, running] = [await started(), await moved(await started({ actor: AGENT }), YES)];
    const first = skill;
    skill = await publish(store, { name: 'other' });
    const other = await started();
    const listed = async (filter) => ids((await store.runs.list({ limit: 9, ...filter })).items);
    expect(await listed({ name: 'demo' })).toEqual([running.id, paused.id]);
    expect(await listed({ revision: first.revision, status: 'paused' })).toEqual([paused.id]);
    expect(await listed({ starter: OWNER.id })).toEqual([other.id, paused.id]);
    expect(await listed({ starter: OWNER.id, name: 'other' })).toEqual([other.id]);
    expect(await listed({ status: 'done' })).toEqual([]);
  });
});

describe('leases', () => {
  test('expire unless extended, and are extended only at their version', async () => {
    const { id, append } = await moved(await started(), YES, AT);
    expect(ids(await store.runs.leasesExpiredBy(AT))).toEqual([id]);
    expect(await store.runs.extendLease(id, append.row.version - 1, LATER)).toBe(false);
    expect(await store.runs.extendLease(id, append.row.version, LATER)).toBe(true);
    expect(await store.runs.leasesExpiredBy(AT)).toEqual([]);
  });
});

describe('workers', () => {
  const queue = async (filter) =>
    ids(await store.workers.queue({ worker: 'w1', skip: [], aliveSince: AT, limit: 9, ...filter }));
  const worker = { id: 'w2', host: 'box', actor: AGENT, all: true, seen_at: AT };

  test('the queue has delegated scripts, oldest first', async () => {
    const mine = await moved(await started({ delegate: true }), YES);
    const theirs = await moved(await started({ delegate: true, actor: AGENT }), YES);
    const undecided = await started({ delegate: true });
    await moved(await started(), { ...YES, claim: false });
    expect(await queue()).toEqual([mine.id, theirs.id]);
    expect(await queue({ decides: true, tasks: ['ask'] })).toEqual([mine.id, theirs.id, undecided.id]);
    expect(await queue({ skip: [`${mine.id}@2`, `${theirs.id}@1`] })).toEqual([theirs.id]);
    expect(await queue({ limit: 1 })).toEqual([mine.id]);
    expect(await queue({ starter: AGENT.id })).toEqual([theirs.id]);
    expect(await queue({ skip: [`demo@${skill.revision}`] })).toEqual([]);
  });

  test('a run stays with its worker while that lives', async () => {
    let run = await moved(await started({ delegate: true }), YES);
    for (const command of [{ type: 'claim', worker: 'w2' }, { type: 'lapse' }, { type: 'answer' }])
      run = await moved(run, command);
    await store.workers.put(worker);
    expect(await queue()).toEqual([]);
    expect(await queue({ worker: 'w2' })).toEqual([run.id]);
    expect(await queue({ aliveSince: LATER })).toEqual([run.id]);
    await store.workers.remove('w2');
    expect(await queue()).toEqual([run.id]);
  });

  test('are listed while seen, and forgotten after', async () => {
    await store.workers.put(worker);
    expect(await store.workers.seenSince(AT)).toEqual([worker]);
    expect(await store.workers.seenSince(LATER)).toEqual([]);
    await store.workers.forgetUnseenSince(LATER);
    expect(await store.workers.seenSince(AT)).toEqual([]);
  });
});
