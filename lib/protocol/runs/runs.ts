import * as z from 'zod';
import {
  actorSchema,
  eventSchema,
  historyEntrySchema,
  jsonObjectSchema,
  parentSchema,
  stampSchema,
} from '../../engine/log/events.ts';
import { type Outcome, type Pause, scriptNeedsSchema } from '../../engine/outcome-schema.ts';
import { AWAITED, RUN_STATUSES } from '../../engine/run.ts';
import { LIMITS } from '../../format/limits.ts';
import type { Json, JsonObject } from '../../format/values.ts';
import { pageQuery, queryInt } from '../paging.ts';

const text = z.string();
const shortText = text.max(255);
const version = z.int().min(0);
/** The engine checks these against the step, and names each key that is wrong. */
const anyJson = z.unknown() as z.ZodType<Json, Json>;

const LONGEST_WAIT_SECONDS = 25;

export const startRequest = z.strictObject({
  name: text,
  revision: text.nullish(),
  input: anyJson.optional(),
  delegate: z.boolean().optional(),
  claim: z.boolean().optional(),
});

export const forkRequest = startRequest.pick({ delegate: true, claim: true }).extend({
  at: text,
  /** Which time at that step, counted from 1. The last, by default. */
  visit: z.int().min(1).optional(),
});

export const resultRequest = z.strictObject({
  version,
  step: text.nullish(),
  answer: anyJson.optional(),
  attribution: z.unknown().optional(),
  /** Goes on the record of an approval. */
  comment: text.max(LIMITS.commentLength).optional(),
  claim: z.boolean().optional(),
});

export const claimRequest = z.strictObject({
  version: version.optional(),
  worker: shortText.optional(),
  host: shortText.optional(),
});
export const cancelRequest = z.strictObject({
  version: version.optional(),
  reason: text.max(LIMITS.commentLength).optional(),
});
export const renewRequest = z.strictObject({ version });

export const renewalSchema = z.object({
  /** `lapsed`: a result still counts. `lost` and `cancelled`: stop the script. */
  lease: z.enum(['held', 'lapsed', 'lost', 'cancelled']),
  expires_at: text.nullable(),
});

const time = z.union(
  [z.iso.datetime({ offset: true }), z.iso.date()],
  'must be a date, or a time such as 2030-01-31T09:00:00Z',
);

export const runsQuery = pageQuery(50).extend({
  name: text.optional(),
  revision: text.optional(),
  status: z.enum(RUN_STATUSES).optional(),
  /** `person` is a decision, a review, a task or an approval. */
  awaiting: z.enum([...AWAITED, 'person']).optional(),
  /** The name of whoever started it. */
  actor: text.optional(),
  /** Started at or after `since`, and before `until`. */
  since: time.optional(),
  until: time.optional(),
  order: z.enum(['newest', 'oldest']).optional(),
});

export const runSummarySchema = z.object({
  run_id: text,
  name: text,
  revision: text,
  status: z.enum(RUN_STATUSES),
  started_at: text,
  updated_at: text,
  started_by: actorSchema,
  delegated: z.boolean(),
  step: text,
  awaiting: z.enum(AWAITED).nullable(),
  /** The length of its history. */
  steps: z.int(),
});

type WithKind<Each> = Each extends Pause ? Omit<Each, 'paused'> & { kind: Each['paused'] } : never;

/** An outcome, as a run's record shows it. */
export type RecordedPause =
  | WithKind<Exclude<Pause, { paused: 'waiting' | 'execute' }>>
  | (WithKind<Extract<Pause, { paused: 'execute' }>> & { claimed_by: z.output<typeof actorSchema> | null })
  | { kind: 'done'; state: JsonObject }
  | ({ kind: 'error' } & Extract<Outcome, { error: string }>);

export const runRecordSchema = runSummarySchema.omit({ steps: true }).extend({
  version,
  head: text,
  parent: parentSchema.optional(),
  after: text.nullable(),
  pause: z.looseObject({ kind: text }) as unknown as z.ZodType<RecordedPause>,
  state: jsonObjectSchema,
  history: z.array(historyEntrySchema),
});

export const pauseQuery = z.strictObject({
  /** With `wait`, the reply is held until the run has left this version. */
  version: queryInt(0, LIMITS.logEntries).optional(),
  wait: queryInt(0, LONGEST_WAIT_SECONDS).default(0),
});

/** `brief` leaves out the inputs, and what is made of them, of any step where they are long. */
export const recordQuery = z.object({ detail: z.literal('brief').optional() });

export const logQuery = pageQuery(LIMITS.logEntries, LIMITS.logEntries).extend({
  encoding: z.literal('stored').optional(),
  ...recordQuery.shape,
});
export const logEntrySchema = z.intersection(stampSchema, eventSchema);

export const pollRequest = z.strictObject({
  worker: shortText.min(1),
  host: shortText,
  all: z.boolean().default(false),
  /** It has a decision model. */
  decides: z.boolean().default(false),
  /** The client tasks that its agent model performs, by their steps' names. */
  tasks: z.array(shortText).max(1_000).default([]),
  /** `name@revision` where this machine does not meet `requires`; `run_id@version` for a pause that its model has had. */
  skip: z.array(shortText).max(10_000).default([]),
  wait: z.int().min(0).max(LONGEST_WAIT_SECONDS).default(0),
});
export const jobSchema = z.object({
  run_id: text,
  name: text,
  revision: text,
  version,
  awaiting: z.enum(AWAITED).nullable(),
  requires: scriptNeedsSchema.nullable(),
});
export const workerSchema = z.object({ id: text, host: text, actor: actorSchema, all: z.boolean(), seen_at: text });

export type StartRequest = z.output<typeof startRequest>;
export type ForkRequest = z.output<typeof forkRequest>;
export type ResultRequest = z.output<typeof resultRequest>;
export type ClaimRequest = z.output<typeof claimRequest>;
export type CancelRequest = z.output<typeof cancelRequest>;
export type Renewal = z.output<typeof renewalSchema>;
export type RunsQuery = z.output<typeof runsQuery>;
export type RunSummary = z.output<typeof runSummarySchema>;
export type RecordQuery = z.output<typeof recordQuery>;
export type LogQuery = z.output<typeof logQuery>;
export type RunRecord = z.output<typeof runRecordSchema>;
export type PauseQuery = z.output<typeof pauseQuery>;
export type PollRequest = z.output<typeof pollRequest>;
export type Job = z.output<typeof jobSchema>;
export type Worker = z.output<typeof workerSchema>;
