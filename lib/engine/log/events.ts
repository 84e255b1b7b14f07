import * as z from 'zod';
import { STEP_KINDS } from '../../format/steps.ts';
import { isObject, type JsonObject } from '../../format/values.ts';

/** Passed through untouched: a zod record would copy it, and drop a key called `__proto__`. */
export const jsonObjectSchema = z.custom<JsonObject>(isObject, 'must be a JSON object').meta({ type: 'object' });

export const actorSchema = z.object({
  id: z.string(),
  name: z.string(),
  kind: z.enum(['user', 'service']),
  token_id: z.string().optional(),
});

const probability = z.number().min(0).max(1);
const tokenCount = z.int().min(0);

/** Who answered a decision, and how sure they were; or the model that performed a task. */
export const attributionSchema = z.strictObject({
  resolver: z.enum(['manual', 'typesafe', 'llm']),
  model: z.string().min(1).max(200).nullable().default(null),
  confidence: z.record(z.string(), probability.nullable()).nullable().default(null),
  probabilities: z.record(z.string(), z.record(z.string(), probability)).nullish(),
  usage: z.looseObject({ input_tokens: tokenCount.optional(), output_tokens: tokenCount.optional() }).nullish(),
  reviewed: z.boolean().default(false),
  proposed: jsonObjectSchema.nullish(),
});

/** Why one of a model's answers needs a second look. */
export const reviewItemSchema = z.object({
  question: z.string(),
  type: z.enum(['noul', 'choice', 'score']),
  reason: z.string(),
  threshold: z.number(),
  noul: z.number().optional(),
  confidence: z.number().nullable().optional(),
  probabilities: z.record(z.string(), z.number()).optional(),
  /** The model was sure enough, and the answer was drawn by lot. */
  spot_check: z.literal(true).optional(),
});

export const REPORTED_FAILURES = [
  'script_failed',
  'timeout',
  'requires_unmet',
  'invalid_output',
  'interrupted',
] as const;

export const failureSchema = z.object({
  error: z.enum([...REPORTED_FAILURES, 'invalid_input', 'lease_lapsed', 'limit_exceeded']),
  message: z.string(),
  resumable: z.boolean(),
  script: z.string().optional(),
  exit_code: z.int().optional(),
  stderr: z.string().optional(),
  seconds: z.number().optional(),
  missing: z.array(z.string()).optional(),
  invalid: z.array(z.string()).optional(),
  host: z.string().optional(),
});

const event = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(type), step: z.string(), payload: z.object(shape) });

const stepKind = z.enum(STEP_KINDS);

/** Marks the answer to an approval, whether that was yes or no. */
const approvalRecord = z.object({ comment: z.string() });

const stepInputs = {
  /** As stored: the keys that the step read. */
  inputs: z.array(z.string()).optional(),
  /** Once expanded, and as the first rules stored it: their values. The end step's are its result. */
  input: jsonObjectSchema.optional(),
};

const completed = {
  kind: stepKind,
  ...stepInputs,
  /** As stored: the branch that a router took. */
  branch: z.string().optional(),
  result: jsonObjectSchema,
  attribution: attributionSchema.optional(),
  approval: approvalRecord.optional(),
  seconds: z.number().optional(),
  host: z.string().optional(),
};

/** The run that a fork was taken from, as it stood on coming to `step`. */
export const parentSchema = z.object({
  run_id: z.string(),
  step: z.string(),
  version: z.int(),
  head: z.string(),
  /** Where the procedure has approvals: the ids of those who started the parent, and its parents. */
  requesters: z.array(z.string()).optional(),
});

export const eventSchema = z.lazy(() =>
  z.discriminatedUnion('type', [
    event('start', { input: jsonObjectSchema, delegate: z.boolean(), parent: parentSchema.optional() }),
    event('step', completed),
    // A step that a fork takes over from its parent, with who completed it there, and when.
    event('inherited', { ...completed, actor: actorSchema, at: z.string() }),
    event('proposal', { answers: jsonObjectSchema, attribution: attributionSchema, review: z.array(reviewItemSchema) }),
    event('claim', { worker: z.string().optional(), host: z.string().optional() }),
    event('failure', { step_kind: stepKind, ...stepInputs, failure: failureSchema }),
    event('retry', {}),
    event('cancel', { reason: z.string().optional() }),
  ]),
);

export const stampSchema = z.object({
  seq: z.int(),
  rules: z.int().min(1),
  at: z.string(),
  actor: actorSchema,
  hash: z.string(),
});

export const historyEntrySchema = z.object({
  step: z.string(),
  kind: z.enum([...stepKind.options, 'error']),
  step_kind: stepKind.optional(),
  /** Only in a brief history, where `input` was too long to give. */
  inputs: stepInputs.inputs,
  input: jsonObjectSchema,
  result: jsonObjectSchema,
  attribution: attributionSchema.optional(),
  approval: approvalRecord.optional(),
  seconds: z.number().optional(),
  host: z.string().optional(),
  actor: actorSchema,
  at: z.string(),
  /** It was done in the run that this one is a fork of. */
  inherited: z.literal(true).optional(),
});

export const progressSchema = z.object({
  event: z.literal('step'),
  step: z.string(),
  kind: stepKind,
  to: z.string().optional(),
  resolver: z.string().optional(),
  seconds: z.number().optional(),
});

export type Actor = z.output<typeof actorSchema>;
export type Attribution = z.output<typeof attributionSchema>;
export type AttributionInput = z.input<typeof attributionSchema>;
export type ReviewItem = z.output<typeof reviewItemSchema>;
export type Failure = z.output<typeof failureSchema>;
export type Event = z.output<typeof eventSchema>;
export type Payload<Type extends Event['type']> = Extract<Event, { type: Type }>['payload'];
export type Parent = z.output<typeof parentSchema>;
/** What is recorded of a step that is complete. */
export type Completion = Payload<'step'>;
export type Inherited = Extract<Event, { type: 'inherited' }>;
/** An event, as the log holds it. */
export type Entry = Event & z.output<typeof stampSchema>;
export type HistoryEntry = z.output<typeof historyEntrySchema>;
export type Progress = z.output<typeof progressSchema>;
