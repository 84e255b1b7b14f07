import * as z from 'zod';
import { publishRequest } from '../catalog/catalog.ts';
import { queryInt } from '../paging.ts';

const text = z.string();

const LONGEST_REPLAY = 100_000;

export const replayQuery = z.strictObject({
  /** How many of the name's newest runs are replayed. */
  window: queryInt(1, LONGEST_REPLAY).default(LONGEST_REPLAY),
  /** Only the runs of this revision. */
  runs_of: text.optional(),
});

/** A candidate that is not published, as its files. */
export const replayRequest = publishRequest.extend(replayQuery.shape);

export const replayReportSchema = z.object({
  runs: z.int(),
  same: z.int(),
  diverged: z.int(),
  undetermined: z.int(),
  /** Newest first. For a run that is undetermined, `now` says why. */
  changes: z.array(
    z.object({ run_id: text, outcome: z.enum(['diverged', 'undetermined']), step: text, was: text, now: text }),
  ),
});

export type ReplayQuery = z.output<typeof replayQuery>;
export type ReplayReport = z.output<typeof replayReportSchema>;
