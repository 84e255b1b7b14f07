import * as z from 'zod';
import { publishRequest } from './catalog.ts';
import { queryInt } from './paging.ts';

const text = z.string();

export const LONGEST_REPLAY = 100_000;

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
export type ReplayRequest = z.input<typeof replayRequest>;
export type ReplayReport = z.output<typeof replayReportSchema>;
export type ChangeGroup = Omit<ReplayReport['changes'][number], 'run_id'> & { run_ids: string[] };

/** The runs that change in the same way, together: those that diverge first, then the most runs. */
export function groupChanges({ changes }: ReplayReport): ChangeGroup[] {
  const groups = new Map<string, ChangeGroup>();
  for (const { run_id, ...change } of changes) {
    const key = JSON.stringify(change);
    const group = groups.get(key) ?? { ...change, run_ids: [] };
    group.run_ids.push(run_id);
    groups.set(key, group);
  }
  return [...groups.values()].sort((a, b) => a.outcome.localeCompare(b.outcome) || b.run_ids.length - a.run_ids.length);
}
