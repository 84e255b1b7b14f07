import type { Entry } from '../../engine/log/events.ts';
import { buildHistory } from '../../engine/log/history.ts';
import { outcomeOf, type ViewOptions } from '../../engine/outcome.ts';
import type { Outcome } from '../../engine/outcome-schema.ts';
import { awaitedBy, getLease, getStatus, type Run } from '../../engine/run.ts';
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

export function buildRecord(procedure: Procedure, run: Run, log: readonly Entry[], options: ViewOptions): RunRecord {
  const { steps: _, ...summary } = summarizeRun(procedure, run);
  const history = buildHistory(log);
  return {
    ...summary,
    version: run.version,
    head: run.head,
    ...(run.parent && { parent: run.parent }),
    after: run.after,
    pause: recordedPause(outcomeOf(procedure, run, true, { ...options, history }), run),
    state: Object.fromEntries(run.state),
    history,
  };
}
