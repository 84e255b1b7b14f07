import { getOutcome, type ViewOptions } from '../../engine/outcome.ts';
import type { Outcome } from '../../engine/outcome-schema.ts';
import { getLease, type Run } from '../../engine/run.ts';
import { awaitedBy, getStatus } from '../../engine/status.ts';
import type { Procedure } from '../../format/procedure.ts';
import type { RecordedPause, RunRecord, RunSummary } from './runs.ts';

export const summarizeRun = (procedure: Procedure, run: Run): RunSummary => ({
  run_id: run.id,
  name: run.name,
  revision: run.revision,
  status: getStatus(procedure, run),
  started_at: run.startedAt,
  updated_at: run.updatedAt,
  started_by: run.starter,
  delegated: run.delegated,
  step: run.step,
  awaiting: awaitedBy(procedure, run),
  steps: run.historyLength,
});

function recordedPause(outcome: Outcome, run: Run): RecordedPause {
  if ('done' in outcome) return { kind: 'done', state: outcome.state };
  if ('error' in outcome) return { kind: 'error', ...outcome };
  const { paused, ...rest } = outcome;
  const claim = paused === 'execute' && { claimed_by: getLease(run)?.holder ?? null };
  return { kind: paused, ...rest, ...claim } as RecordedPause;
}

/** All but its history, which may be too large to hold. */
export function buildRecord(procedure: Procedure, run: Run, options: ViewOptions): Omit<RunRecord, 'history'> {
  const { steps: _, ...summary } = summarizeRun(procedure, run);
  return {
    ...summary,
    version: run.version,
    head: run.head,
    ...(run.parent && { parent: run.parent }),
    after: run.after,
    pause: recordedPause(getOutcome(procedure, run, true, options), run),
    state: Object.fromEntries(run.state),
  };
}
