import { isOver, type Run } from '../../engine/run.ts';
import type { Procedure } from '../../format/procedure.ts';
import { summarizeRun } from '../../protocol/runs/record.ts';
import type { RunSummary } from '../../protocol/runs/runs.ts';
import type { RunRow } from '../../store/store.ts';

export const toRow = (procedure: Procedure, run: Run, position: number): RunRow => ({
  ...summarizeRun(procedure, run),
  position,
  version: run.version,
  worker: run.worker,
  head: isOver(run) ? null : run.head,
});

export const toSummary = ({ position: _p, version: _v, worker: _w, head: _h, ...summary }: RunRow): RunSummary =>
  summary;
