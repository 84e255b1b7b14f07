import { DAY_SECONDS, isoTime } from '../clock.ts';
import type { Dependencies } from '../dependencies.ts';

/** Few enough not to hold up the calls that share their commit. */
const RECEIPTS_AT_ONCE = 500;

/** Drops the receipts, sessions and workers that are past their time. */
export async function tidy({ store, clock }: Dependencies, signal?: AbortSignal): Promise<void> {
  const dayAgo = isoTime(clock, -DAY_SECONDS);
  await Promise.all([store.access.forgetExpired(dayAgo), store.workers.forgetUnseenSince(dayAgo)]);
  let forgotten: number;
  do forgotten = await store.runs.forgetReceipts(dayAgo, RECEIPTS_AT_ONCE);
  while (forgotten === RECEIPTS_AT_ONCE && !signal?.aborted);
}
