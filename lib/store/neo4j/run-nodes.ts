import type { Receipt, RunRow } from '../store.ts';
import { int } from './graph.ts';

export const RUN_ROW = `run {run_id: run.id, .position, .name, .revision, .status, .started_at, .updated_at, .started_by,
  .delegated, .step, .awaiting, .steps, .version, .worker, .lease_expires}`;

export type StoredRun = Omit<RunRow, 'started_by'> & { started_by: string };

export const toRunRow = (run: StoredRun): RunRow => ({ ...run, started_by: JSON.parse(run.started_by) });

export const receiptId = (actorId: string, key: string): string => `${actorId} ${key}`;

export const receiptNode = (receipt: Receipt): Record<keyof Receipt | 'id', unknown> => ({
  ...receipt,
  id: receiptId(receipt.actor_id, receipt.key),
  from_version: int(receipt.from_version),
  to_version: int(receipt.to_version),
});
