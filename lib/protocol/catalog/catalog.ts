import * as z from 'zod';
import { actorSchema, jsonObjectSchema } from '../../engine/log/events.ts';
import { nodeSchema } from '../../engine/outcome-schema.ts';
import { ISSUE_KINDS } from '../../format/issues.ts';
import { VALUE_TYPES } from '../../format/values.ts';
import { pageQuery, queryInt } from '../paging.ts';

const text = z.string();
const texts = z.array(text);

const issueSchema = z.object({
  path: text,
  kind: z.enum(ISSUE_KINDS),
  message: text,
  location: text.optional(),
  severity: z.literal('warning').optional(),
  line: z.int(),
  column: z.int(),
});

export const revisionSummarySchema = z.object({
  revision: text,
  published_at: text,
  published_by: actorSchema,
  retired: z.boolean(),
});

export const catalogEntrySchema = z.object({
  name: text,
  description: text,
  pinned: text.nullable(),
  /** The newest revision that is not retired. */
  latest: text.nullable(),
  revisions: z.array(revisionSummarySchema),
});

export const catalogQuery = pageQuery(1_000);
export const searchQuery = z.strictObject({ q: text.max(10_000).optional(), limit: queryInt(1, 100).default(10) });
export const searchHitSchema = z.object({ name: text, revision: text, description: text, score: z.number() });

const isBase64 = (encoded: string): boolean =>
  encoded.length % 4 === 0 && !/[^A-Za-z0-9+/]/.test(encoded.replace(/={1,2}$/, ''));

export const publishRequest = z.strictObject({
  files: z.array(
    z.strictObject({
      path: text.max(1_024),
      bytes_b64: text.refine(isBase64, 'must be base64'),
      mode: z.int().min(0).max(0o177777).default(0o644),
    }),
  ),
  /** For an empty `source`, which no file can stand for. */
  directories: texts.default([]),
});
export const publishedSchema = z.object({ name: text, revision: text, id: text, warnings: z.array(issueSchema) });

export const pinRequest = z.strictObject({ revision: text.nullable() });
export const pinnedSchema = z.object({ name: text, pinned: text.nullable() });
export const retireRequest = z.strictObject({ revision: text });
export const retiredSchema = z.object({ name: text, retired: text });

export const manifestSchema = z.array(z.object({ path: text, size: z.int(), sha256: text, mode: z.int() }));
export const filesQuery = z.strictObject({ archive: z.literal('tar').optional() });

const declared = z.array(
  z.object({ step: text, order: z.int(), name: text, type: z.enum(VALUE_TYPES), description: text.nullable() }),
);
const stepKind = z.enum(['decision', 'execution', 'client_task', 'router', 'end']);

/** A procedure, whether in a folder or in the catalog. */
export const procedureInfoSchema = z.lazy(() =>
  z.object({
    name: text,
    revision: text,
    id: text,
    description: text,
    aip_version: text,
    purpose: text,
    trigger_when: texts,
    do_not_use_when: texts,
    anti_patterns: texts,
    example_input: jsonObjectSchema,
    files: manifestSchema,
    meta: z.object({ name: text, description: text, version: text }),
    start: nodeSchema,
    end: nodeSchema,
    steps: z.record(text, stepKind),
    /** The steps that only a second person may answer. */
    approvals: texts,
    executor: z.literal('worker').nullable(),
    step_details: z.array(
      z.object({
        name: text,
        kind: stepKind,
        order: z.int(),
        description: text.nullable(),
        branch_on: text.optional(),
        script: text.optional(),
        timeout: z.number().optional(),
        command: texts.optional(),
        template: text.optional(),
        framing: z.boolean().optional(),
        history: z.boolean().optional(),
      }),
    ),
    edges: z.array(z.object({ from: text, to: text })),
    branches: z.array(z.object({ router: text, value: text, to: text })),
    inputs: declared,
    outputs: declared,
    requires: z
      .object({ interpreter: z.object({ name: text, version: text.nullable() }), packages: texts, tools: texts })
      .nullable(),
    questions: z.array(
      z.object({
        step: text,
        order: z.int(),
        name: text,
        type: z.enum(['noul', 'choice', 'score']),
        instructions: text,
        /** JSON text. */
        criteria: text,
        threshold: z.number().nullable(),
      }),
    ),
    resources: z.array(
      z.object({
        step: text,
        path: text,
        role: z.enum(['script', 'asset', 'template', 'reference']),
        description: text.nullable(),
      }),
    ),
  }),
);

export const revisionInfoSchema = z.lazy(() => procedureInfoSchema.unwrap().extend(revisionSummarySchema.shape));

export const capabilitiesSchema = z.object({
  name: text,
  revision: text,
  executes_scripts: z.literal(false),
  persists_runs: z.boolean(),
  governance: z.boolean(),
});
export const peekRequest = z.strictObject({ after: text.nullish(), payload: jsonObjectSchema.default({}) });

export type RevisionSummary = z.output<typeof revisionSummarySchema>;
export type CatalogEntry = z.output<typeof catalogEntrySchema>;
export type SearchHit = z.output<typeof searchHitSchema>;
export type PublishRequest = z.input<typeof publishRequest>;
export type Published = z.output<typeof publishedSchema>;
export type Pinned = z.output<typeof pinnedSchema>;
export type Retired = z.output<typeof retiredSchema>;
export type ProcedureInfo = z.output<typeof procedureInfoSchema>;
export type RevisionInfo = z.output<typeof revisionInfoSchema>;
export type Capabilities = z.output<typeof capabilitiesSchema>;
export type PeekRequest = z.output<typeof peekRequest>;
