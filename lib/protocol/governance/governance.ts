import * as z from 'zod';
import { jsonObjectSchema } from '../../engine/log/events.ts';
import { queryInt, queryNumber } from '../paging.ts';
import { calibrationSchema } from './calibration.ts';

const text = z.string();
const texts = z.array(text);
const count = z.int();

const ofName = { name: text };
const ofRevision = { name: text, revision: text };
/** The newest ten of the runs that a row counts. */
const behind = { run_ids: texts };

/** Every built-in query: what it answers, and the shape of its rows, which a server never needs to build. */
export const QUERIES = {
  'overridden-decisions': {
    description: "Questions where a reviewer changed the model's answer",
    row: () =>
      z.object({
        ...ofName,
        step: text,
        question: text,
        resolver: text,
        decided: count,
        overridden: count,
        rate: z.number(),
        ...behind,
      }),
  },
  calibration: {
    description: 'How often people overrode a model at each confidence, and what another threshold would cost',
    row: () => calibrationSchema.unwrap(),
  },
  approvals: {
    description: 'Each answer to an approval: who asked, who answered, what they were shown and what they said',
    row: () =>
      z.object({
        run_id: text,
        ...ofRevision,
        step: text,
        requester: text,
        approver: text,
        inputs: jsonObjectSchema,
        answer: jsonObjectSchema,
        comment: text,
        at: text,
        ...behind,
      }),
  },
  'manual-decisions': {
    description: 'Decisions answered with no model',
    row: () => z.object({ ...ofName, step: text, decided: count, manual: count, rate: z.number(), ...behind }),
  },
  'failing-scripts': {
    description: 'Scripts that failed, by attempts, with the error of the newest run that had one',
    row: () =>
      z.object({
        ...ofName,
        step: text,
        script: text,
        ran: count,
        failed: count,
        rate: z.number(),
        last_error: text,
        exit_code: count.nullable(),
        stderr: text.nullable(),
        ...behind,
      }),
  },
  'missing-fields': {
    description: 'Procedures that do not say when not to use them, or what to avoid',
    row: () => z.object({ ...ofRevision, missing: texts }),
  },
  'untaken-branches': {
    description: 'Branches that no run of their revision has taken',
    row: () =>
      z.object({ ...ofRevision, router: text, value: text, to: text, runs: count, router_runs: count, ...behind }),
  },
  'empty-results': {
    description: 'Procedures whose result holds nothing but their input',
    row: () => z.object({ ...ofRevision, returns: texts }),
  },
  'unused-data': {
    description: 'Outputs and answers that no step reads',
    row: () => z.object({ ...ofRevision, step: text, kind: text, data: text, type: text }),
  },
  cycles: {
    description: 'Loops, with the branch that goes round again and the keys that it rewrites',
    row: () => z.object({ ...ofRevision, step: text, steps: texts, taken_when: text, rewrites: texts }),
  },
  'repeated-cycles': {
    description: 'Runs that went round a loop again more than `repeats` times',
    row: () => z.object({ ...ofRevision, run_id: text, status: text, step: text, repeats: count, ...behind }),
  },
  traffic: {
    description: 'How often each edge was taken, and the mean wait at the step that it leaves',
    row: () =>
      z.object({
        ...ofRevision,
        from: text,
        value: text.nullable(),
        to: text,
        count,
        wait_seconds: z.number().nullable(),
        ...behind,
      }),
  },
  activity: {
    description: 'Runs by the day that they started (UTC), and how they stand now',
    row: () =>
      z.object({
        day: text,
        runs: count,
        done: count,
        failed: count,
        cancelled: count,
        paused: count,
        running: count,
        ...behind,
      }),
  },
} as const;

export type QueryName = keyof typeof QUERIES;
export type RowOf<Name extends QueryName> = z.output<ReturnType<(typeof QUERIES)[Name]['row']>>;

export const governanceQuery = z.strictObject({
  name: text.optional(),
  revision: text.optional(),
  /** How many of the newest runs are considered. */
  window: queryInt(1, 100_000).default(100),
  limit: queryInt(1, 10_000).default(50),
  repeats: queryInt(0, 10_000).default(1),
  /** For calibration: the share of wrong answers that a suggested threshold may let through. */
  max_error: queryNumber(z.number().positive().max(1)).default(0.05),
});

export const queryListingSchema = z.object({
  query: text,
  description: text,
  builtin: z.boolean(),
  path: text,
  cypher: text.optional(),
});
export const storeQueryRequest = z.strictObject({
  description: text.max(1_000).default(''),
  cypher: text.min(1).max(100_000),
});
export const removedQuerySchema = z.object({ query: text, removed: z.literal(true) });

export type GovernanceQuery = z.output<typeof governanceQuery>;
export type QueryListing = z.output<typeof queryListingSchema>;
export type StoreQueryRequest = z.output<typeof storeQueryRequest>;
export type RemovedQuery = z.output<typeof removedQuerySchema>;
