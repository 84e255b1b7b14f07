import { LIMITS, withCommas } from '../../format/limits.ts';
import type { Procedure } from '../../format/procedure.ts';
import type { Sha256 } from '../../format/revision.ts';
import { applyEntry, inputsFor, type Run } from '../run.ts';
import { type SealedEntry, seal } from './chain.ts';
import type { Actor, Entry, Event, Failure } from './events.ts';

/** Everything that the engine knows of the world. */
export interface Context {
  actor: Actor;
  /** ISO 8601, UTC. */
  at: string;
  sha256: Sha256;
}

/** A run after one call, and the entries that the call adds to its log, all or none. */
export interface Transition {
  run: Run;
  entries: Entry[];
  sealed: SealedEntry[];
}

const OVER_LIMIT: Failure = {
  error: 'limit_exceeded',
  message: `The run has reached the limit of ${withCommas(LIMITS.logEntries)} log entries. Does a loop in the procedure never end?`,
  resumable: false,
};

/** A failure is resumable only if the log has room for it, a retry, a claim, the result and the end. */
export const ENTRIES_TO_RECOVER = 5;

/** Builds a transition, by applying events to a run that it owns. */
export class Recorder {
  readonly procedure: Procedure;
  readonly context: Context;
  readonly transition: Transition;

  constructor(procedure: Procedure, draft: Run, context: Context) {
    this.procedure = procedure;
    this.context = context;
    this.transition = { run: draft, entries: [], sealed: [] };
  }

  record(event: Event): void {
    const { run, entries, sealed } = this.transition;
    const endsRun = event.type === 'cancel' || (event.type === 'step' && event.payload.kind === 'end');
    const needed = endsRun ? 1 : event.type === 'failure' && event.payload.failure.resumable ? ENTRIES_TO_RECOVER : 2;
    const recorded = run.version + needed > LIMITS.logEntries ? this.#failure(OVER_LIMIT) : event;

    const stamp = { seq: run.version, at: this.context.at, actor: this.context.actor };
    const stored = seal(recorded, stamp, run.head, this.context.sha256);
    const entry: Entry = { ...stamp, ...recorded, hash: stored.hash };
    applyEntry(this.procedure, run, entry);
    entries.push(entry);
    sealed.push(stored);
  }

  fail(failure: Failure): void {
    this.record(this.#failure(failure));
  }

  #failure(failure: Failure): Event {
    const { run } = this.transition;
    const step = this.procedure.step(run.step);
    return {
      type: 'failure',
      step: step.name,
      payload: { step_kind: step.kind, input: inputsFor(step, run), failure },
    };
  }
}
