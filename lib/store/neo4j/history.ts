import type { SealedEntry } from '../../engine/log/chain.ts';
import {
  type Grouping,
  type HistoryStore,
  LISTS_RUNS,
  type RunGroup,
  type RunRow,
  type Sum,
  type Window,
} from '../store.ts';
import { type Graph, int, LONG_SECONDS } from './graph.ts';
import { matchRuns, SEALED_ENTRY } from './runs.ts';

const matchWindow = ({ name, revision, size, before }: Window): ReturnType<typeof matchRuns> =>
  matchRuns({ name, revision, limit: size, to: before });

export class Neo4jHistory implements HistoryStore {
  readonly #graph: Graph;

  constructor(graph: Graph) {
    this.#graph = graph;
  }

  async groups(window: Window, { ids, byTally }: Grouping): Promise<RunGroup[]> {
    const { match, parameters } = matchWindow(window);
    const groups = await this.#graph.query<Omit<RunGroup, 'counts'> & { counts: string | null }>(
      `${match}
       WITH run.revision AS revision, run.status AS status, CASE WHEN $byTally THEN coalesce(run.counts, run.id) END AS way,
            run.position / 86400000000 AS day, collect(run) AS runs
       WITH runs, runs[0] AS last
       RETURN last.name AS name, last.revision AS revision, last.status AS status, toString(date(last.started_at)) AS day,
              CASE WHEN $byTally THEN last.counts ELSE '{}' END AS counts, runs[-1].position AS first,
              size(runs) AS runs, [run IN runs[..$ids] | run {.id, .position}] AS newest`,
      { ...parameters, ids: int(ids), byTally },
      LONG_SECONDS,
    );
    return groups.map((group) => ({ ...group, counts: group.counts === null ? null : JSON.parse(group.counts) }));
  }

  sums(window: Window, part: 'waits' | 'answers'): Promise<Sum[]> {
    const { match, parameters } = matchWindow(window);
    return this.#graph.query(
      `${match}
       WITH run, CASE WHEN run.counts IS NULL THEN [$noted] ELSE coalesce(run.${part}_keys, []) END AS keys
       UNWIND range(0, size(keys) - 1) AS index
       RETURN run.name AS name, run.revision AS revision, keys[index] AS key, sum(run.${part}[index]) AS total,
              max(run.position) AS last, collect(CASE WHEN keys[index] STARTS WITH $noted THEN run {.id, .position} END) AS runs`,
      { ...parameters, noted: LISTS_RUNS },
      LONG_SECONDS,
    );
  }

  logs(rows: readonly RunRow[], maxLength: number): Promise<(SealedEntry[] | null)[]> {
    return this.#graph.column(
      `UNWIND $runs AS run
       WITH COLLECT {
         MATCH (entry:Entry {run: run.position}) WHERE entry.seq < run.version WITH entry ORDER BY entry.seq RETURN entry
       } AS entries
       RETURN CASE WHEN reduce(length = 0, entry IN entries | length + size(entry.entry)) <= $maxLength
              THEN [entry IN entries | ${SEALED_ENTRY}] END`,
      {
        runs: rows.map(({ position, version }) => ({ position: int(position), version: int(version) })),
        maxLength: int(maxLength),
      },
      LONG_SECONDS,
    );
  }
}
