import type { WorkingStep } from '../../format/procedure.ts';
import type { StepOf } from '../../format/schema.ts';
import { branchFor } from '../../format/steps.ts';
import { type Json, type JsonObject, own } from '../../format/values.ts';
import { doubts } from '../decisions.ts';
import type { Attribution, Event, Payload } from '../log/events.ts';
import { producedBy } from '../run.ts';
import { findMismatch, type Shape, shapeOfFields } from '../values/fit.ts';
import { changeOfMeaning, type Edition, resultKeys } from './meaning.ts';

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

/** From `name`, through any routers, to the step that is no router. */
function wayFrom({ procedure }: Edition, name: string, state: ReadonlyMap<string, Json>): string[] {
  const way = [name];
  for (let step = procedure.step(name); step.kind === 'router'; ) {
    const to = own(step.branches, branchFor(state.get(step.branch_on) as Json));
    if (to === undefined || way.includes(to)) return [...way, to === undefined ? NO_BRANCH : ENDLESS];
    way.push(to);
    step = procedure.step(to);
  }
  return way;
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
      const { kind } = before.step(event.step);
      if (kind === 'router' || kind === 'end') continue;
      if (event.type === 'claim' || event.type === 'retry' || event.type === 'cancel') continue;

      const unusable = this.#whyUnusable(event, rerouted);
      if (unusable) return undetermined(event.step, event.type === 'failure' ? 'failed' : 'answered', unusable);
      if (event.type === 'failure') continue;
      const review = kind === 'decision' && this.#changeOfReview(event.step, event.payload);
      if (review) return review;
      if (event.type === 'proposal') continue;

      const [was, now] = [before.step(event.step), after.step(event.step)] as [WorkingStep, WorkingStep];
      for (const [key, value] of Object.entries(producedBy(was, event.payload.result))) state.set(key, value);
      const wasWay = [event.step, ...wayFrom(this.#recorded, was.inputs_to, state)];
      const nowWay = [event.step, ...wayFrom(this.#candidate, now.inputs_to, state)];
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

  #whyUnusable({ step: name, payload }: Event, rerouted: boolean): string | undefined {
    const step = this.#candidate.procedure.step(name);
    if (step.kind === 'router' || step.kind === 'end') return 'its kind has changed';
    if (!this.#changes.has(name)) this.#changes.set(name, changeOfMeaning(this.#recorded, this.#candidate, name));
    const changed = this.#changes.get(name);
    if (changed) return changed;
    if (step.kind === 'decision')
      return step.history && rerouted ? 'the history that it reads has other routers in it' : undefined;
    if (step.kind !== 'execution') return undefined;

    const { timeout } = this.#recorded.procedure.step(name) as StepOf<'execution'>;
    if ((timeout ?? null) === (step.timeout ?? null)) return undefined;
    const timedOut = 'failure' in payload && payload.failure.error === 'timeout';
    const tooSlow = 'seconds' in payload && (payload.seconds ?? 0) > (step.timeout ?? Number.POSITIVE_INFINITY);
    return timedOut || tooSlow ? 'its timeout has changed' : undefined;
  }

  /** Judged on arrival, so that a run which still waits at the step is counted. */
  #changeOfApproval(name: string): Change | undefined {
    const [was, now] = [this.#recorded, this.#candidate].map(({ procedure }) =>
      procedure.approvals.has(name) ? 'approval' : 'no approval',
    ) as [string, string];
    return was === now ? undefined : diverged(name, was, now);
  }

  /** A spot check is a matter of luck, so it is never a review that is gained or lost. */
  #changeOfReview(name: string, payload: Payload<'proposal'> | Payload<'step'>): Change | undefined {
    const attribution = payload.attribution as Attribution;
    if (attribution.resolver === 'manual') return undefined;
    const isProposal = 'review' in payload;
    const answers = isProposal ? payload.answers : (attribution.proposed ?? (payload.result.answers as JsonObject));
    const doubted = ({ procedure }: Edition): string[] =>
      doubts(procedure.step(name) as StepOf<'decision'>, answers, attribution).map(({ question }) => question);
    const now = doubted(this.#candidate);
    if (!isProposal && !attribution.reviewed)
      return now.length > 0 ? diverged(name, 'no review', `review of ${now.join(', ')}`) : undefined;
    const was = now.length > 0 ? [] : doubted(this.#recorded);
    return was.length > 0 ? diverged(name, `review of ${was.join(', ')}`, 'no review') : undefined;
  }

  #changeOfResult(): Change | undefined {
    const [before, after] = [this.#recorded.procedure, this.#candidate.procedure];
    const [was, now] = [resultKeys(before), resultKeys(after)];
    return was === now ? undefined : diverged(after.end.name, was, now);
  }
}
