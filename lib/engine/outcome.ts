import type { Procedure } from '../format/procedure.ts';
import type { Viewer } from './approvals.ts';
import type { Entry, HistoryEntry } from './log/events.ts';
import { summarizeSteps } from './log/history.ts';
import type { Outcome, Reply } from './outcome-schema.ts';
import { inputsFor, type Run } from './run.ts';
import { waitingBehaviour } from './steps.ts';

export interface ViewOptions {
  /** Seconds, for a script whose step sets none; null is no limit. */
  defaultTimeout: number | null;
  /** To be given where `needsHistory` says so. */
  history?: HistoryEntry[];
  viewer?: Viewer;
}

export function needsHistory(procedure: Procedure, run: Run): boolean {
  const step = procedure.step(run.step);
  return run.phase.kind === 'open' && Boolean(waitingBehaviour(step).showsHistory?.(step));
}

/** The reply to a call that added `entries`; with none, to a caller who only asks where the run stands. */
export function replyFor(procedure: Procedure, run: Run, entries: readonly Entry[], options: ViewOptions): Reply {
  const leased = entries.at(-1)?.type === 'claim';
  const { id: run_id, name, revision, version, head } = run;
  return {
    ...getOutcome(procedure, run, leased, options),
    run_id,
    name,
    revision,
    version,
    head,
    steps: summarizeSteps(procedure, entries),
  };
}

/** `withLease` shows a script step as its runner sees it. */
export function getOutcome(procedure: Procedure, run: Run, withLease: boolean, options: ViewOptions): Outcome {
  const { phase } = run;
  if (phase.kind === 'done') return { done: true, state: inputsFor(procedure.end, run) };
  if (phase.kind === 'failed') return { ...phase.failure, step: run.step };
  if (phase.kind === 'cancelled') {
    const message = `${phase.by.name} cancelled the run${phase.reason ? `: ${phase.reason}` : '.'}`;
    return { error: 'cancelled', step: run.step, message, resumable: false };
  }

  const step = procedure.step(run.step);
  return waitingBehaviour(step).pause(step, { procedure, run }, options, withLease);
}
