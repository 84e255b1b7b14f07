import { setImmediate as nextTurn } from 'node:timers/promises';
import { payloadLength, type SealedEntry, unseal } from '../../engine/log/chain.ts';
import type { Entry } from '../../engine/log/events.ts';
import type { RunFilter, RunRow, Store } from '../../store/store.ts';

export interface StoredRun {
  row: RunRow;
  /** Its entries in order: all at once, or for a long log a few megabytes at a time. */
  log: Iterable<SealedEntry[]> | AsyncIterable<SealedEntry[]>;
}

const BATCH_BYTES = 4 * 1024 * 1024;
const SHORT_LOG_BYTES = 512 * 1024;
const MOST_RUNS = 200;
const RUNS_A_TURN = 40;

/** A run's whole log, or up to a version. */
export const readLog = async (store: Store, id: string, version = Number.MAX_SAFE_INTEGER): Promise<Entry[]> =>
  (await store.runs.log(id, 0, version)).map(unseal);

/** The entries from `from` up to `to`, a few megabytes at a time. */
export async function* logBatches(store: Store, id: string, from: number, to: number): AsyncGenerator<SealedEntry[]> {
  for (let seq = from; seq < to; ) {
    const batch = await store.runs.log(id, seq, to, BATCH_BYTES);
    if (batch.length === 0) return;
    yield batch;
    seq += batch.length;
  }
}

export const storedRun = (store: Store, row: RunRow, sealed?: SealedEntry[] | null): StoredRun => ({
  row,
  log: sealed ? [sealed] : logBatches(store, row.run_id, 0, row.version),
});

/** A live call takes several turns of the event loop, and waits out the caller's work in each. */
async function* inTurns(batch: readonly StoredRun[]): AsyncGenerator<StoredRun[]> {
  for (let from = 0; from < batch.length; from += RUNS_A_TURN) {
    await nextTurn();
    yield batch.slice(from, from + RUNS_A_TURN);
  }
}

/**
 * The runs that a filter admits, up to `most`, with their logs, a batch at a time. Batches shrink where logs are large.
 * The store reads each while the caller works on the one before.
 */
export async function* eachLog(
  store: Store,
  filter: Omit<RunFilter, 'limit' | 'cursor'>,
  most = Number.POSITIVE_INFINITY,
): AsyncGenerator<StoredRun[]> {
  const list = (limit: number, cursor?: string) => store.runs.list({ ...filter, cursor, limit });
  let [size, left] = [1, most];
  let page = await list(size);
  let reading = store.history.logs(page.items, SHORT_LOG_BYTES);
  for (;;) {
    const [{ items, next }, logs] = [page, await reading];
    const batch = items.map((row, index) => storedRun(store, row, logs[index]));
    left -= items.length;
    if (next === null || left <= 0) return yield* inTurns(batch);
    const bytes = payloadLength(logs.flatMap((log) => log ?? [])) + 1;
    size = Math.max(1, Math.min(size * 4, MOST_RUNS, Math.floor((size * BATCH_BYTES) / bytes)));
    page = await list(Math.min(size, left), next);
    reading = store.history.logs(page.items, SHORT_LOG_BYTES);
    // A failure is thrown where this is awaited, which a caller that stops early never gets to.
    reading.catch(() => {});
    yield* inTurns(batch);
  }
}
