import type { Procedure } from '../../format/procedure.ts';
import { byText } from '../../format/read/text.ts';
import { revisionId } from '../../format/revision.ts';
import type { GovernanceQuery } from '../../protocol/governance/governance.ts';
import type { Grouping, RevisionRef, RunGroup, Tally, Window } from '../../store/store.ts';
import type { Dependencies } from '../dependencies.ts';
import { readTally } from './tally.ts';

export const RUN_IDS_SHOWN = 10;
/** Where runs all go different ways, more groups than this at once would hold up live calls. */
export const GROUPS_AT_ONCE = 250;
const MOST_RUNS_AT_ONCE = 4_000;

export type Group = RunGroup & {
  procedure: Procedure;
  counts: Tally['counts'];
  /** Only where the store had no tally to add up. */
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
  /** Those of the runs that had no tally. */
  waits: Tally['waits'][];
  count(key: string): Count;
}

export const toWindow = ({ name, revision, window }: GovernanceQuery): Window => ({ name, revision, size: window });

async function completed({ store, procedures }: Dependencies, group: RunGroup): Promise<Group> {
  const { counts, waits } = group.counts
    ? { counts: group.counts, waits: undefined }
    : await readTally(store, group.newest[0]?.id ?? '');
  return Object.assign(group, { procedure: await procedures.get(group), counts, waits });
}

/** The window is read a stretch at a time, so runs that went one way may come as several groups. */
export async function* groupsIn(
  deps: Dependencies,
  query: GovernanceQuery,
  { ids = RUN_IDS_SHOWN, byTally = true }: Partial<Grouping> = {},
): AsyncGenerator<Group> {
  let left = query.window;
  function read(most: number, before?: number): { size: number; reading: Promise<RunGroup[]> } {
    const size = Math.min(most, left, MOST_RUNS_AT_ONCE);
    const reading = deps.store.history.groups({ ...toWindow(query), size, before }, { ids, byTally });
    // Its failure is met where it is awaited.
    reading.catch(() => {});
    left -= size;
    return { size, reading };
  }

  for (let next: ReturnType<typeof read> | undefined = read(GROUPS_AT_ONCE); next; ) {
    const groups: RunGroup[] = await next.reading;
    const runs = groups.reduce((sum, group) => sum + group.runs, 0);
    const oldest = Math.min(...groups.map(({ first }) => first));
    // The store works on the next stretch while this one is used.
    next =
      runs === next.size && left > 0 ? read(Math.floor((runs * GROUPS_AT_ONCE) / groups.length), oldest) : undefined;
    for (const group of groups) yield await completed(deps, group);
  }
}

/** By name; then the revision that was run last comes first. */
export async function readWindow(deps: Dependencies, query: GovernanceQuery): Promise<RevisionRuns[]> {
  const revisions = new Map<string, RevisionRuns & { counts: Map<string, Count>; last: number }>();
  for await (const { name, revision, procedure, runs, newest, counts: tally, waits } of groupsIn(deps, query)) {
    let found = revisions.get(revisionId({ name, revision }));
    if (!found) {
      const counts = new Map<string, Count>();
      const count = (key: string): Count => counts.get(key) ?? new Count();
      found = { name, revision, procedure, runs: 0, waits: [], counts, count, last: 0 };
      revisions.set(revisionId(found), found);
    }
    found.runs += runs;
    found.last = Math.max(found.last, newest[0]?.position ?? 0);
    if (waits) found.waits.push(waits);
    for (const key in tally) {
      const count = found.count(key);
      if (count.runs === 0) found.counts.set(key, count);
      count.add({ times: (tally[key] as number) * runs, runs, newest });
    }
  }
  return [...revisions.values()].sort((a, b) => byText(a.name, b.name) || b.last - a.last);
}
