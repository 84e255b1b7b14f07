import { sql } from 'kysely';
import type { SealedEntry } from '../../engine/log/chain.ts';
import type { RunStatus } from '../../engine/run.ts';
import {
  type Grouping,
  type HistoryStore,
  LISTS_RUNS,
  type RunGroup,
  type RunRow,
  type Sum,
  type Window,
} from '../store.ts';
import { jsonList, query } from './connection.ts';
import { ReaderThread } from './reader-thread.ts';

const POSITIONS_A_DAY = 86_400_000_000;

/** As `totals` in reader.cjs gives it. */
export interface Total<Columns> {
  columns: Columns;
  total: number;
  first: number;
  last: number;
  runs: RunGroup['newest'];
}

const newest = ({ name, revision, size, before = Number.MAX_SAFE_INTEGER }: Window) =>
  query
    .selectFrom('runs')
    .where((where) => where.and({ name, revision }))
    .where('pk', '<', before)
    .orderBy('pk', 'desc')
    .limit(size);

export class SqliteHistory implements HistoryStore {
  readonly #reader: ReaderThread;
  /** A query that needs both groups and sums has them worked out side by side. */
  readonly #summer: ReaderThread;

  constructor(file: string) {
    this.#reader = new ReaderThread(file);
    this.#summer = new ReaderThread(file);
  }

  async close(): Promise<void> {
    await Promise.all([this.#reader.close(), this.#summer.close()]);
  }

  async groups(window: Window, { ids, byTally }: Grouping): Promise<RunGroup[]> {
    const counts = byTally ? sql.ref('counts') : sql.lit('{}');
    const alone = sql`iif(${counts} IS NULL, id, NULL)`;
    const day = sql`pk / ${sql.lit(POSITIONS_A_DAY)}`;
    const totals = await this.#reader.json<Total<[string, string, RunStatus, string | null]>[]>(
      query
        .selectFrom(newest(window).select(['pk', 'id', 'name', 'revision', 'status', 'counts']).as('runs'))
        .select(
          sql`totals(json_array(name, revision, status, ${counts}, ${alone}, ${day}), 1, pk, id, ${ids})`.as('json'),
        ),
    );
    return totals.map(({ columns: [name, revision, status, counts], total, first, last, runs }) => ({
      name,
      revision,
      status,
      day: new Date(last / 1_000).toISOString().slice(0, 10),
      counts: counts === null ? null : JSON.parse(counts),
      runs: total,
      newest: runs,
      first,
    }));
  }

  async sums(window: Window, part: 'waits' | 'answers'): Promise<Sum[]> {
    const id = sql`iif(unicode(item.key) = unicode(${sql.lit(LISTS_RUNS)}), runs.id, NULL)`;
    const totals = await this.#summer.json<Total<[string, string, string]>[]>(
      query
        .selectFrom([
          newest(window).select(['pk', 'id', 'name', 'revision', part]).as('runs'),
          sql`json_each(coalesce(${sql.ref(part)}, json_object(${LISTS_RUNS}, 0)))`.as('item'),
        ])
        .select(sql`totals(json_array(name, revision, item.key), item.value, pk, ${id}, ${window.size})`.as('json')),
    );
    return totals.map(({ columns: [name, revision, key], total, last, runs }) => ({
      name,
      revision,
      key,
      total,
      last,
      runs,
    }));
  }

  async logs(rows: readonly RunRow[], maxLength: number): Promise<(SealedEntry[] | null)[]> {
    // SQLite knows a text's length in bytes without reading it.
    const short = query
      .selectFrom('entries')
      .select('run')
      .where('run', 'in', jsonList(rows.map(({ position }) => position)))
      .groupBy('run')
      .having(sql`sum(octet_length(payload))`, '<=', maxLength);
    const entries = await this.#reader.all(
      query
        .selectFrom('entries')
        .select(['run', 'header', 'payload', 'hash'])
        .where('run', 'in', short)
        .orderBy('run')
        .orderBy('seq'),
    );
    const logs = Map.groupBy(entries, ({ run }) => run);
    return rows.map(
      ({ position, version }) =>
        logs
          .get(position)
          ?.slice(0, version)
          .map(({ header, payload, hash }) => ({ header, payload, hash })) ?? null,
    );
  }
}
