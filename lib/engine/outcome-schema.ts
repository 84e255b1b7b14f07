import * as z from 'zod';
import { questionSchema } from '../format/question-schema.ts';
import { VALUE_TYPES } from '../format/values.ts';
import {
  actorSchema,
  failureSchema,
  historyEntrySchema,
  jsonObjectSchema,
  progressSchema,
  reviewItemSchema,
} from './log/events.ts';

const typesSchema = z.record(z.string(), z.enum(VALUE_TYPES));
const questionsSchema = z.record(z.string(), questionSchema);

/** What a step needs, as the step before it is told. A router stands for the steps behind it. */
export const nodeSchema = z.object({
  step: z.string(),
  kind: z.string(),
  inputs: typesSchema.optional(),
  questions: questionsSchema.optional(),
  branch_on: z.string().optional(),
  get branches() {
    return z.record(z.string(), nodeSchema).optional();
  },
});

const pause = <Kind extends string, Shape extends z.ZodRawShape>(kind: Kind, shape: Shape) =>
  z.object({ paused: z.literal(kind), step: z.string(), ...shape });

const approvalSchema = z.object({
  requested_by: actorSchema,
  /** Who can give it: the caller, someone else, or, in a run of a folder, nobody. */
  from: z.enum(['you', 'another', 'nobody']),
  message: z.string(),
});

/** Who may answer, where that is not everyone who may act on the run. */
const controls = {
  approval: approvalSchema.optional(),
  /** A model's answer is taken only from a worker. */
  executor: z.literal('worker').optional(),
};

const decisionPause = () =>
  pause('decision', {
    ...controls,
    state: jsonObjectSchema,
    questions: questionsSchema,
    thresholds: z.record(z.string(), z.number()),
    history: z.array(historyEntrySchema).optional(),
  });

const reviewPause = () =>
  pause('review', {
    state: jsonObjectSchema,
    questions: questionsSchema,
    model: z.string().nullable(),
    proposed_answers: jsonObjectSchema,
    review: z.array(reviewItemSchema),
  });

const taskPause = () =>
  pause('client_task', {
    ...controls,
    state: jsonObjectSchema,
    task: z.string(),
    references: z.array(z.object({ uri: z.string(), description: z.string() })),
    answer_with: typesSchema,
    warnings: z.array(z.string()).optional(),
  });

export const scriptNeedsSchema = z.object({
  interpreter: z.string(),
  version: z.string().nullable(),
  packages: z.array(z.string()),
  tools: z.array(z.string()),
});

/** Sent only with a lease: whoever receives it runs the script. */
const executePause = () =>
  pause('execute', {
    script: z.string(),
    command: z.array(z.string()).nullable(),
    stdin: z.object({
      state: jsonObjectSchema,
      currentState: jsonObjectSchema,
      assets: z.record(z.string(), z.string()).optional(),
      expects: nodeSchema,
    }),
    /** So that the client can refuse output that does not fit, before any of it leaves the machine. */
    outputs: z.array(z.object({ name: z.string(), type: z.enum(VALUE_TYPES) })),
    timeout: z.number().nullable(),
    requires: scriptNeedsSchema.nullable(),
    step_key: z.string(),
    lease_seconds: z.number(),
  });

/** A script is next, and is not the caller's to run. */
const waitingPause = () =>
  pause('waiting', {
    state: jsonObjectSchema,
    script: z.string(),
    delegated: z.boolean(),
    claimed_by: actorSchema.nullable(),
    message: z.string(),
  });

const done = z.object({ done: z.literal(true), state: jsonObjectSchema });
const failed = failureSchema.extend({
  error: z.enum([...failureSchema.shape.error.options, 'cancelled']),
  step: z.string(),
});

export const pauseSchema = z.lazy(() =>
  z.discriminatedUnion('paused', [decisionPause(), reviewPause(), taskPause(), executePause(), waitingPause()]),
);
export const outcomeSchema = z.union([pauseSchema, done, failed]);

export const replySchema = z.intersection(
  outcomeSchema,
  z.object({
    run_id: z.string(),
    name: z.string(),
    revision: z.string(),
    version: z.int(),
    head: z.string(),
    steps: z.array(progressSchema),
  }),
);

export type Approval = z.output<typeof approvalSchema>;
export type Node = z.output<typeof nodeSchema>;
export type ScriptNeeds = z.output<typeof scriptNeedsSchema>;
export type Pause = z.output<typeof pauseSchema>;
export type PauseOf<Kind extends Pause['paused']> = Extract<Pause, { paused: Kind }>;
export type Outcome = z.output<typeof outcomeSchema>;
export type Reply = z.output<typeof replySchema>;
