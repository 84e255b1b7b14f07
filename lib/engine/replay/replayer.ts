import type { Procedure } from '../../format/procedure.ts';
import type { Json, JsonObject } from '../../format/values.ts';
import type { Event } from '../log/events.ts';
import { inputsFor } from '../run.ts';
import { behaviourFor, waitingBehaviour } from '../steps.ts';
import { findMismatch, type Shape, shapeOfFields } from '../values/fit.ts';
import { changeOfMeaning } from './changes.ts';
import { describeFields, type Edition } from './meaning.ts';

/** The first point at which a run would not have gone as it did, or at which nobody can say. */
export interface Change {
  outcome: 'diverged' | 'undetermined';
  step: string;
  was: string;
  now: string;
}

/** Where a way through routers stops short. Step names have no spaces, so these are told from them. */
const NO_BRANCH = 'no branch';
const ENDLESS = 'an endless loop';

const diverged = (step: string, was: string, now: string): Change => ({ outcome: 'diverged', step, was, now });
const undetermined = (step: string, was: string, now: string): Change => ({ outcome: 'undetermined', step, was, now });

const resultKeys = ({ end }: Procedure): string => `returns ${describeFields(end.inputs).join(', ') || 'nothing'}`;

/** From a step with its result, through those that the engine passes, to where the run waits or ends. */
function wayFrom(procedure: Procedure, name: string, result: JsonObject, state: Map<string, Json>): string[] {
  const way = [name];
  for (let [step, given] = [procedure.step(name), result]; ; ) {
    const to = behaviourFor(step).next(step, given);
    if (to === null) return way;
    if (way.includes(to, 1)) return [...way, ENDLESS];
    way.push(to);
    step = procedure.step(to);
    const behaviour = behaviourFor(step);
    if (behaviour.awaits !== null || step === procedure.end) return way;
    const { type, payload } = behaviour.pass(step, inputsFor(step, { state }));
    if (type === 'failure') return [...way, NO_BRANCH];
    given = payload.result;
  }
}

/** Takes the runs of one revision through a candidate, with the results that they recorded. It runs and asks nothing. */
export class Replayer {
  readonly #recorded: Edition;
  readonly #candidate: Edition;
  readonly #startShape: Shape;
  readonly #changes = new Map<string, string | undefined>();

  constructor(recorded: Edition, candidate: Edition) {
    this.#recorded = recorded;
    this.#candidate = candidate;
    this.#startShape = shapeOfFields(candidate.procedure.start.inputs);
  }

  /** Nothing, if the run would have gone the same way for as far as it has gone. */
  replay(log: readonly Event[]): Change | undefined {
    const [before, after] = [this.#recorded.procedure, this.#candidate.procedure];
    if (before.start.name !== after.start.name) return diverged(before.start.name, before.start.name, after.start.name);
    const state = new Map<string, Json>();
    let rerouted = false;

    for (const event of log) {
      if (event.type === 'start') {
        if (findMismatch(event.payload.input, this.#startShape, ''))
          return undetermined(event.step, 'started', 'its input no longer fits');
        for (const [key, value] of Object.entries(event.payload.input)) state.set(key, value);
        const approval = this.#changeOfApproval(event.step);
        if (approval) return approval;
        continue;
      }
      const was = before.step(event.step);
      const behaviour = behaviourFor(was);
      if (behaviour.awaits === null) continue;
      if (event.type === 'claim' || event.type === 'retry' || event.type === 'cancel') continue;

      const unusable = this.#whyUnusable(event, rerouted);
      if (unusable) return undetermined(event.step, event.type === 'failure' ? 'failed' : 'answered', unusable);
      if (event.type === 'failure') continue;
      const treatment = behaviour.replay.treatment?.(was, after.step(event.step), event.payload);
      if (treatment) return diverged(event.step, treatment.was, treatment.now);
      if (event.type === 'proposal') continue;

      const { result } = event.payload;
      for (const [key, value] of Object.entries(behaviour.produced(result))) state.set(key, value);
      const wasWay = wayFrom(before, event.step, result, state);
      const nowWay = wayFrom(after, event.step, result, state);
      const parting = wasWay.findIndex((name, index) => name !== nowWay[index]);
      const [wasAt, nowAt] = [wasWay.at(-1), nowWay.at(-1)] as [string, string];
      if (wasAt === before.end.name && nowAt === after.end.name) return this.#changeOfResult();
      if (wasAt !== nowAt) return diverged(wasWay[parting - 1] as string, wasAt, nowAt);
      const approval = this.#changeOfApproval(wasAt);
      if (approval) return approval;
      rerouted ||= parting >= 0;
    }
    return undefined;
  }

  #whyUnusable(event: Event, rerouted: boolean): string | undefined {
    const name = event.step;
    const step = this.#candidate.procedure.step(name);
    if (behaviourFor(step).awaits === null) return 'its kind has changed';
    if (!this.#changes.has(name)) this.#changes.set(name, changeOfMeaning(this.#recorded, this.#candidate, name));
    const was = this.#recorded.procedure.step(name);
    return this.#changes.get(name) ?? waitingBehaviour(step).replay.whyUnusable?.(was, step, event, rerouted);
  }

  /** Judged on arrival, so that a run which still waits at the step is counted. */
  #changeOfApproval(name: string): Change | undefined {
    const [was, now] = [this.#recorded, this.#candidate].map(({ procedure }) =>
      procedure.approvals.has(name) ? 'approval' : 'no approval',
    ) as [string, string];
    return was === now ? undefined : diverged(name, was, now);
  }

  #changeOfResult(): Change | undefined {
    const [before, after] = [this.#recorded.procedure, this.#candidate.procedure];
    const [was, now] = [resultKeys(before), resultKeys(after)];
    return was === now ? undefined : diverged(after.end.name, was, now);
  }
}
