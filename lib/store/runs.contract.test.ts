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

async function moved(run, command) {
  const next = run.next(command);
  expect(await store.runs.append(next.append)).toBe(true);
  return next;
}

const ids = (rows) => rows.map(({ run_id }) => run_id);

describe('append', () => {
  test('keeps the row and the exact text of each entry, for any later connection', async () => {
    const first = await started({ text: '😀 請求 \u0000 \ud800 "\\' });
    const second = await moved(first, YES);
    const other = await openTestStore(backend);
    expect(await other.runs.row(first.id)).toEqual(second.append.row);
    expect(await other.runs.log(first.id, 0, 99)).toEqual([...first.append.sealed, ...second.append.sealed]);
    expect(await other.runs.log(first.id, 1, 2)).toEqual(second.append.sealed.slice(0, 1));
    expect(await other.runs.log(first.id, 0, 99, 1)).toEqual(first.append.sealed);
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

  test('does not go on from another log of the same length', async () => {
    const { append } = (await started()).next(YES);
    expect(await store.runs.append({ ...append, previousHead: 'other' })).toBe(false);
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
    await store.runs.forgetReceipts(AT, 9);
    expect(await store.runs.receipt('one', 'k')).toBeDefined();
    await store.runs.append(withReceipt('two'));
    for (const forgotten of [1, 1, 0]) expect(await store.runs.forgetReceipts(LATER, 1)).toBe(forgotten);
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
    expect(await listed({ status: 'running', name: 'demo' })).toEqual([running.id]);
    await moved(other, { type: 'cancel' });
    expect([await listed({ status: 'cancelled' }), await listed({ status: 'failed' })]).toEqual([[other.id], []]);
  });

  test("filters for workers' queues", async () => {
    const claimed = await moved(await moved(await started({ delegate: true }), YES), { type: 'claim', worker: 'w2' });
    const [theirs, kept] = [await started({ delegate: true, actor: AGENT }), await started()];
    const listed = async (filter) => ids((await store.runs.list({ limit: 9, order: 'oldest', ...filter })).items);
    expect(await listed({ delegated: true })).toEqual([claimed.id, theirs.id]);
    expect(await listed({ delegatedOrStarter: AGENT.id })).toEqual([claimed.id, theirs.id]);
    expect(await listed({ delegatedOrStarter: OWNER.id })).toEqual([claimed.id, theirs.id, kept.id]);
    expect(await listed({ awaiting: 'decision', steps: ['ask'], except: [`${kept.id}@1`, `${theirs.id}@2`] })).toEqual([
      theirs.id,
    ]);
    expect(await listed({ steps: ['work'] })).toEqual([claimed.id]);
    expect(await listed({ except: [`demo@${skill.revision}`] })).toEqual([]);
    expect(await listed({ exceptWorkers: ['w2'] })).toEqual([theirs.id, kept.id]);
  });
});

describe('due work', () => {
  const LAST = '2030-01-03T00:00:00.000Z';
  const leased = async () => moved(await started(), YES);
  const take = (now = AT, from = store) => from.due.take(now, LATER, 9);
  const lapse = (run, performs) => store.runs.append({ ...run.next({ type: 'lapse' }).append, performs });

  test('comes and goes with its append, and only with one that lands', async () => {
    const run = await leased();
    const work = { run_id: run.id, kind: 'lapse', version: 3, due_at: AT, attempts: 0, error: null, retry_at: null };
    expect(await store.runs.append(run.append)).toBe(false);
    expect(await store.due.overdue(AT, 9)).toEqual({ overdue: 1, failing: 0, items: [work] });
    await moved(run, { type: 'cancel' });
    expect(await store.due.overdue(LAST, 9)).toEqual({ overdue: 0, failing: 0, items: [] });
    expect(await store.due.postpone(work, LATER)).toBe(false);
  });

  test('goes to one of many takers when it is due, and to another once that has had its time', async () => {
    const runs = [await leased(), await leased(), await leased()];
    expect(await take('2029-12-31T00:00:00.000Z')).toEqual([]);
    const stores = [store, await openTestStore(backend)];
    const taken = await Promise.all([0, 1, 0, 1].map((index) => take(AT, stores[index])));
    expect(ids(taken.flat()).sort()).toEqual(runs.map(({ id }) => id));
    expect((await take(LATER)).map(({ attempts }) => attempts)).toEqual([2, 2, 2]);
  });

  test('that fails is listed with its error, until it is removed', async () => {
    await leased();
    const [work] = await take();
    await store.due.release(work, LAST, 'No');
    expect(await take(LATER)).toEqual([]);
    expect(await store.due.overdue(AT, 9)).toMatchObject({ failing: 1, items: [{ error: 'No', retry_at: LAST }] });
    await store.due.remove(work);
    expect(await take(LAST)).toEqual([]);
  });

  test('that is postponed after it was taken is not done', async () => {
    const run = await leased();
    const [work] = await take();
    expect(await store.due.postpone(work, LATER)).toBe(true);
    expect(await lapse(run, work)).toBe(false);
    await store.due.release(work, LAST, 'No');
    expect(await lapse(run, (await take(LATER))[0])).toBe(true);
  });

  test('is either postponed or done, through two connections at once', async () => {
    const other = await openTestStore(backend);
    for (let round = 0; round < 10; round++) {
      const run = await leased();
      const [work] = await take();
      const won = await Promise.all([lapse(run, work), other.due.postpone(work, LAST)]);
      expect(won.filter(Boolean)).toHaveLength(1);
    }
  });
});

test('the feed gives each run that has moved since its mark', async () => {
  const [moves] = [await started(), await started()];
  const { mark } = await store.runs.changedSince(undefined, 9);
  await moved(moves, YES);
  const changed = await store.runs.changedSince(mark, 9);
  expect(ids(changed.rows)).toEqual([moves.id]);
  expect((await store.runs.changedSince(changed.mark, 9)).rows).toEqual([]);
});

describe('workers', () => {
  const worker = { id: 'w2', host: 'box', actor: AGENT, all: true, seen_at: AT };

  test('are listed while seen, and forgotten after', async () => {
    await store.workers.put(worker);
    expect(await store.workers.seenSince(AT)).toEqual([worker]);
    expect(await store.workers.seenSince(LATER)).toEqual([]);
    await store.workers.forgetUnseenSince(LATER);
    expect(await store.workers.seenSince(AT)).toEqual([]);
  });
});
