import { inMib, LIMITS, withCommas } from '../../format/limits.ts';
import type { Procedure } from '../../format/procedure.ts';
import type { Sha256 } from '../../format/revision.ts';
import { type DueWork, includesWork, pendingWork, type Timer } from '../due-work.ts';
import { Refusal } from '../refusal.ts';
import { copyRun, type Run } from '../run.ts';
import { failed } from '../steps/behaviour.ts';
import { behaviourFor } from '../steps.ts';
import { type SealedEntry, seal } from './chain.ts';
import type { Actor, Entry, Event, Failure } from './events.ts';
import { applyEntry } from './fold.ts';
import { RULES } from './rules.ts';

/** Everything that the engine knows of the world. */
export interface Context {
  actor: Actor;
  /** ISO 8601, UTC. */
  at: string;
  sha256: Sha256;
  /** Text that nobody can guess, and new each time. */
  newSalt(): string;
}

/** A run after one call, and what its host commits for the call, all or none. */
export interface Transition {
  run: Run;
  entries: Entry[];
  sealed: SealedEntry[];
  due: Timer[];
  /** Earlier due work, whose visit the call has ended. */
  obsolete: DueWork[];
}

const OVER_LIMIT: Failure = {
  error: 'limit_exceeded',
  message: `The run has reached the limit of ${withCommas(LIMITS.logEntries)} log entries. Does a loop in the procedure never end?`,
  resumable: false,
};

/** A failure is resumable only if the log has room for it, a retry, a claim, the result and the end. */
export const ENTRIES_TO_RECOVER = 5;

/** Builds a transition, by applying events to its own copy of a run. */
export class Recorder {
  readonly procedure: Procedure;
  readonly context: Context;
  readonly run: Run;
  readonly #before: Run;
  readonly #entries: Entry[] = [];
  readonly #sealed: SealedEntry[] = [];

  constructor(procedure: Procedure, run: Run, context: Context) {
    this.procedure = procedure;
    this.context = context;
    this.run = copyRun(run);
    this.#before = run;
  }

  record(event: Event): void {
    const { procedure, run, context } = this;
    const isFull = run.version + this.#entriesNeeded(event) > LIMITS.logEntries;
    const recorded = isFull ? failed(procedure.step(run.step), OVER_LIMIT) : event;

    const entry = { seq: run.version, rules: RULES, at: context.at, actor: context.actor, ...recorded, hash: '' };
    const sealed = seal(entry, run.head, context);
    entry.hash = sealed.hash;
    applyEntry(procedure, run, entry);
    run.logLength += sealed.payload.length;
    this.#entries.push(entry);
    this.#sealed.push(sealed);
  }

  /** The log always keeps room for the entry that ends it. */
  #entriesNeeded(event: Event): number {
    if (event.type === 'failure') return event.payload.failure.resumable ? ENTRIES_TO_RECOVER : 2;
    if (event.type !== 'step') return event.type === 'cancel' ? 1 : 2;
    const step = this.procedure.step(event.step);
    return behaviourFor(step).next(step, event.payload.result) === null ? 1 : 2;
  }

  assertRoom(): void {
    if (this.run.logLength <= LIMITS.logBytes) return;
    const message = `This would take the log of run ${this.run.id} over the limit of ${inMib(LIMITS.logBytes)}. Every answer and output is recorded: pass large data by its path.`;
    throw new Refusal('limit_exceeded', message);
  }

  finish(): Transition {
    const [before, after] = [pendingWork(this.#before), pendingWork(this.run)];
    return {
      run: this.run,
      entries: this.#entries,
      sealed: this.#sealed,
      due: after.filter((work) => !includesWork(before, work)),
      obsolete: before.filter((work) => !includesWork(after, work)),
    };
  }
}
