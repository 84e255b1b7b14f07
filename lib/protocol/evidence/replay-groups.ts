import type { ReplayReport } from './replay.ts';

export type ChangeGroup = Omit<ReplayReport['changes'][number], 'run_id'> & { run_ids: string[] };

/** The runs that change in the same way, together: those that diverge first, then the most runs. */
export function groupChanges({ changes }: ReplayReport): ChangeGroup[] {
  const groups = new Map<string, ChangeGroup>();
  for (const { run_id, ...change } of changes) {
    // An undetermined run is told by its reason, whether it was answered or failed.
    const key = JSON.stringify([change.outcome, change.step, change.outcome === 'diverged' && change.was, change.now]);
    const group = groups.get(key) ?? { ...change, run_ids: [] };
    group.run_ids.push(run_id);
    groups.set(key, group);
  }
  return [...groups.values()].sort((a, b) => a.outcome.localeCompare(b.outcome) || b.run_ids.length - a.run_ids.length);
}
