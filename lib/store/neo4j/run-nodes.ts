import type { DueKey, Receipt, RunRow } from '../store.ts';
import { int } from './graph.ts';

export const RUN_ROW = `run {run_id: run.id, .position, .name, .revision, .status, .started_at, .updated_at, .started_by,
  .delegated, .step, .awaiting, .steps, .version, .worker, .head}`;

export type StoredRun = Omit<RunRow, 'started_by'> & { started_by: string };

export const toRunRow = (run: StoredRun): RunRow => ({ ...run, started_by: JSON.parse(run.started_by) });

export const receiptId = (actorId: string, key: string): string => `${actorId} ${key}`;

/** The id is not that of format 1, so that a server of that release which is still running can write no more. */
export const STORE = "(store:Store {id: 'aip-2'})";

export const dueId = ({ run_id, kind, version }: DueKey): string => `${run_id} ${kind} ${version}`;

/** Takes the lock on `run`. Neo4j reads only what is committed, so whatever a write depends on is read after this. */
export const LOCK_RUN = 'SET run.touched = timestamp()';

/** Numbers the commits that move runs. Each takes its lock last and holds it to the end, so they land in that order. */
export const LOCK_FEED =
  "MERGE (feed:Feed {id: 'aip'}) ON CREATE SET feed.sequence = 0 SET feed.locked_at = timestamp()";

export const receiptNode = (receipt: Receipt): Record<keyof Receipt | 'id', unknown> => ({
  ...receipt,
  id: receiptId(receipt.actor_id, receipt.key),
  from_version: int(receipt.from_version),
  to_version: int(receipt.to_version),
});
