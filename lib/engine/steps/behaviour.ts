import type { Procedure } from '../../format/procedure.ts';
import type { Step } from '../../format/schema.ts';
import { getReadKeys } from '../../format/steps.ts';
import type { Json, JsonObject } from '../../format/values.ts';
import { quote } from '../../format/wording.ts';
import type { Answer } from '../commands.ts';
import type { Completion, Event, Failure, Payload } from '../log/events.ts';
import type { Context } from '../log/recorder.ts';
import type { ViewOptions } from '../outcome.ts';
import type { Pause } from '../outcome-schema.ts';
import { Refusal } from '../refusal.ts';
import type { Edition, Meaning } from '../replay/meaning.ts';
import type { Awaited, Run } from '../run.ts';

/** What folding and verifying ask of every kind. */
interface Recorded<Kind extends Step> {
  /** The keys that a result adds to the state. */
  produced(result: JsonObject): JsonObject;
  /** Null ends the run. */
  next(step: Kind, result: JsonObject): string | null;
  /** What a stored payload leaves to folding. By default, that is `input` alone. */
  expand?(step: Kind, input: JsonObject, result: JsonObject, procedure: Procedure): Partial<Completion>;
  /** What is stored in place of the parts of an expanded payload, where `expand` is set. */
  condense?(expanded: Completion): Partial<Completion>;
}

/** A kind that the engine passes by itself. */
export interface AutomaticBehaviour<Kind extends Step> extends Recorded<Kind> {
  awaits: null;
  pass(step: Kind, input: JsonObject): Extract<Event, { type: 'step' | 'failure' }>;
}

export interface Visit {
  procedure: Procedure;
  run: Run;
}

/** A kind at which a run waits for a command. */
export interface WaitingBehaviour<Kind extends Step> extends Recorded<Kind> {
  awaits: Awaited;
  /** `withLease` shows the pause as the holder of its lease sees it. */
  pause(step: Kind, visit: Visit, options: ViewOptions, withLease: boolean): Pause;
  showsHistory?(step: Kind): boolean;
  /** The event that an answer makes, or a Refusal. */
  complete(step: Kind, command: Answer & { answer: Json }, visit: Visit, context: Context): Event;
  /** For verifying: the answer that would have made this payload. */
  answerBehind(payload: Completion, run: Run): Partial<Answer>;
  /** For verifying a fork: whether a result is one that the step could have given. */
  accepts(step: Kind, result: JsonObject): boolean;
  replay: {
    /** What a result depends on, besides the step's kind and inputs. */
    meaning(step: Kind, edition: Edition): Meaning;
    /** Why one recorded event says nothing of a step whose meaning is the same. */
    whyUnusable?(was: Kind, now: Kind, event: Event, rerouted: boolean): string | undefined;
    /** How the same result would be treated otherwise. */
    treatment?(
      was: Kind,
      now: Kind,
      payload: Completion | Payload<'proposal'>,
    ): { was: string; now: string } | undefined;
  };
}

export type Behaviour<Kind extends Step> = AutomaticBehaviour<Kind> | WaitingBehaviour<Kind>;

export const followingStep = ({ inputs_to }: { inputs_to: string }): string => inputs_to;

export const completed = (step: Step, rest: Omit<Completion, 'kind'>): Extract<Event, { type: 'step' }> => ({
  type: 'step',
  step: step.name,
  payload: { kind: step.kind, inputs: getReadKeys(step), ...rest },
});

export const failed = (step: Step, failure: Failure): Extract<Event, { type: 'failure' }> => ({
  type: 'failure',
  step: step.name,
  payload: { step_kind: step.kind, inputs: getReadKeys(step), failure },
});

export const invalidField = ({ name }: Step, field: string, fault: string): Refusal =>
  new Refusal('invalid_input', `Step ${quote(name)} ${fault}`, { location: name, missing: [], invalid: [field] });
