import * as z from 'zod';
import { actorSchema } from '../../engine/log/events.ts';
import { adminEntrySchema } from '../access/access.ts';
import { publishRequest } from '../catalog/catalog.ts';
import { runSummarySchema } from '../runs/runs.ts';

const text = z.string();

/** Format 2 may hold entries that name their rules, which a release that reads only format 1 would call forged. */
export const EXPORT_FORMAT = 2;
export const MOST_RUNS_NAMED = 500;
export const EXPORT_MEDIA_TYPE = 'application/x-ndjson';

/** An Ed25519 public key: its 32 bytes, in hex. */
export const PUBLIC_KEY_PATTERN = /^[0-9a-f]{64}$/;

/** What the server signs. The prefix keeps the signature from standing for anything else. */
export const signedText = (format: number, sha256: string): string => `aip audit export ${format}\n${sha256}`;

export const exportQuery = z.strictObject({
  name: text.optional(),
  /** Run ids, with commas between them. */
  runs: text
    .transform((ids) => [...new Set(ids.split(','))])
    .pipe(z.array(text).max(MOST_RUNS_NAMED))
    .optional(),
});

export const auditKeySchema = z.object({ public_key: text });

const line = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(type), ...shape });

/** In order: `export`; each `admin`, newest first; each `run` with its entries, after its `revision`; `signature`. */
export const exportLineSchema = z.lazy(() =>
  z.discriminatedUnion('type', [
    line('export', {
      format: z.int().min(1).max(EXPORT_FORMAT),
      at: text,
      by: actorSchema,
      public_key: text.regex(PUBLIC_KEY_PATTERN),
      /** What was asked for; both are null for every run. */
      name: text.nullable(),
      runs: z.array(text).nullable(),
      /** Changes of access are only in the export of a caller who has `admin`. */
      admin_log: z.enum(['all', 'catalog']),
    }),
    line('admin', adminEntrySchema.shape),
    line('revision', { name: text, revision: text, files: publishRequest.shape.files }),
    line('run', { ...runSummarySchema.shape, version: z.int() }),
    line('entry', { header: text, payload: text, hash: text }),
    line('signature', { sha256: text, signature: text }),
  ]),
);

export type ExportQuery = z.output<typeof exportQuery>;
export type AuditKey = z.output<typeof auditKeySchema>;
export type ExportLine = z.output<typeof exportLineSchema>;
export type LineOf<Type extends ExportLine['type']> = Extract<ExportLine, { type: Type }>;
