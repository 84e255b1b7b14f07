import type { SealedEntry } from '../engine/chain.ts';
import { sizeOf } from '../engine/log-size.ts';
import type { RunFilter, RunRow, Store } from '../store/store.ts';

export interface StoredRun {
  row: RunRow;
  sealed: SealedEntry[];
}

const BATCH_BYTES = 4 * 1024 * 1024;
const MOST_RUNS = 200;

/** The runs that a filter admits, up to `most`, with their logs, a batch at a time. Batches shrink where logs are large. */
export async function* eachLog(
  store: Store,
  filter: Omit<RunFilter, 'limit' | 'cursor'>,
  most = Number.POSITIVE_INFINITY,
): AsyncGenerator<StoredRun[]> {
  let [size, left] = [1, most];
  for (let cursor: string | null | undefined; cursor !== null && left > 0; ) {
    const { items, next } = await store.runs.list({ ...filter, cursor, limit: Math.min(size, left) });
    const logs = await store.history.logs(items);
    yield items.map((row, index) => ({ row, sealed: logs[index] ?? [] }));
    const bytes = sizeOf(logs.flat()) + 1;
    size = Math.max(1, Math.min(size * 4, MOST_RUNS, Math.floor((size * BATCH_BYTES) / bytes)));
    [cursor, left] = [next, left - items.length];
  }
}
