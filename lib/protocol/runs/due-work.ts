import * as z from 'zod';
import { DUE_KINDS } from '../../engine/due-work.ts';
import { queryInt } from '../paging.ts';

export const dueWorkQuery = z.strictObject({ limit: queryInt(1, 1_000).default(50) });

export const dueWorkSchema = z.object({
  run_id: z.string(),
  kind: z.enum(DUE_KINDS),
  version: z.int(),
  due_at: z.string(),
  /** How often a server has taken it. */
  attempts: z.int(),
  /** Why the last attempt failed. */
  error: z.string().nullable(),
  /** Until then, no server takes it again. */
  retry_at: z.string().nullable(),
});

/** The counts are of all that is overdue, and `items` the oldest of it. */
export const overdueReportSchema = z.object({ overdue: z.int(), failing: z.int(), items: z.array(dueWorkSchema) });

export type DueRecord = z.output<typeof dueWorkSchema>;
export type OverdueReport = z.output<typeof overdueReportSchema>;
