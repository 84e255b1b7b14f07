import type { Procedure } from '../../format/procedure.ts';
import { revisionId } from '../../format/revision.ts';
import { byText } from '../../format/text.ts';
import type { GovernanceQuery } from '../../protocol/governance.ts';
import type { RevisionRef, RunGroup, Tally, Window } from '../../store/store.ts';
import type { RunParts } from '../parts.ts';
import { tallyOf } from './tally.ts';

export const RUN_IDS_SHOWN = 10;

export type Group = RunGroup & {
  counts: Tally['counts'] /** Only where the store had no tally to add up. */;
  waits?: Tally['waits'];
};

/** How often something happened, and in which runs. */
export class Count {
  times = 0;
  runs = 0;
  #newest: RunGroup['newest'] = [];

  add({ times, runs, newest }: { times: number; runs: number; newest: RunGroup['newest'] }): this {
    this.times += times;
    this.runs += runs;
    const last = this.#newest[RUN_IDS_SHOWN - 1]?.position ?? 0;
    if ((newest[0]?.position ?? 0) > last) {
      this.#newest = [...this.#newest, ...newest].sort((a, b) => b.position - a.position).slice(0, RUN_IDS_SHOWN);
    }
    return this;
  }

  get newest(): RunGroup['newest'] {
    return this.#newest;
  }

  get run_ids(): string[] {
    return this.#newest.map(({ id }) => id);
  }
}

/** The runs of one revision that are in the window. */
export interface RevisionRuns extends RevisionRef {
  procedure: Procedure;
  runs: number;
  groups: Group[];
  count(key: string): Count;
}

export const windowOf = ({ name, revision, window }: GovernanceQuery): Window => ({ name, revision, size: window });

async function withTally({ store }: RunParts, group: RunGroup): Promise<Group> {
  if (group.counts) return group as Group;
  const { counts, waits } = await tallyOf(store, group.newest[0]?.id ?? '');
  return { ...group, counts, waits };
}

/** By name; then the revision that was run last comes first. */
export async function readWindow(
  parts: RunParts,
  query: GovernanceQuery,
  idsPerGroup = RUN_IDS_SHOWN,
): Promise<RevisionRuns[]> {
  const stored = await parts.store.history.groups(windowOf(query), idsPerGroup);
  stored.sort((a, b) => byText(a.name, b.name) || (b.newest[0]?.position ?? 0) - (a.newest[0]?.position ?? 0));

  const revisions = new Map<string, RevisionRuns & { counts: Map<string, Count> }>();
  for (const each of stored) {
    const group = await withTally(parts, each);
    const { name, revision, runs, newest } = group;
    let found = revisions.get(revisionId(group));
    if (!found) {
      const [counts, procedure] = [new Map<string, Count>(), await parts.procedures.get(group)];
      found = {
        name,
        revision,
        procedure,
        runs: 0,
        groups: [],
        counts,
        count: (key) => counts.get(key) ?? new Count(),
      };
      revisions.set(revisionId(group), found);
    }
    found.runs += runs;
    found.groups.push(group);
    for (const [key, times] of Object.entries(group.counts))
      found.counts.set(key, found.count(key).add({ times: times * runs, runs, newest }));
  }
  return [...revisions.values()];
}
