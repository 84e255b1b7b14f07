import { sql } from 'kysely';
import type { SealedEntry } from '../../engine/chain.ts';
import type { RunStatus } from '../../engine/run.ts';
import {
  type Grouping,
  type HistoryStore,
  NOTED,
  type RunGroup,
  type RunRow,
  type Sum,
  type Window,
} from '../store.ts';
import { listOf, query } from './connection.ts';
import { ReaderThread } from './reader-thread.ts';

const POSITIONS_A_DAY = 86_400_000_000;

/** As `totals` in reader.cjs gives it. */
interface Total {
  key: string;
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
    const way = byTally ? sql`coalesce(counts, id)` : sql.lit('{}');
    const key = sql`concat_ws(' ', pk / ${sql.lit(POSITIONS_A_DAY)}, name, revision, status, ${way})`;
    const totals = await this.#reader.json<Total[]>(
      query
        .selectFrom(newest(window).select(['pk', 'id', 'name', 'revision', 'status', 'counts']).as('runs'))
        .select(sql`totals(${key}, 1, pk, id, ${ids})`.as('totals')),
    );
    return totals.map(({ key, total, first, last, runs }) => {
      const [, name = '', revision = '', status, countsOrId = ''] = /^\d+ (\S+) (\S+) (\S+) (.*)/s.exec(key) ?? [];
      return {
        name,
        revision,
        status: status as RunStatus,
        day: new Date(last / 1_000).toISOString().slice(0, 10),
        counts: countsOrId.startsWith('{') ? JSON.parse(countsOrId) : null,
        runs: total,
        newest: runs,
        first,
      };
    });
  }

  async sums(window: Window, part: 'waits' | 'answers'): Promise<Sum[]> {
    const key = sql`name || ' ' || revision || ' ' || item.key`;
    const id = sql`iif(unicode(item.key) = unicode(${sql.lit(NOTED)}), runs.id, NULL)`;
    const totals = await this.#summer.json<Total[]>(
      query
        .selectFrom([
          newest(window).select(['pk', 'id', 'name', 'revision', part]).as('runs'),
          sql`json_each(coalesce(${sql.ref(part)}, json_object(${NOTED}, 0)))`.as('item'),
        ])
        .select(sql`totals(${key}, item.value, pk, ${id}, ${window.size})`.as('totals')),
    );
    return totals.map(({ key: whole, total, last, runs }) => {
      const [, name = '', revision = '', key = ''] = /^(\S+) (\S+) (.*)/s.exec(whole) ?? [];
      return { name, revision, key, total, last, runs };
    });
  }

  async logs(rows: readonly RunRow[]): Promise<SealedEntry[][]> {
    const logs = new Map(rows.map(({ position }) => [position, [] as SealedEntry[]]));
    const entries = await this.#reader.all(
      query
        .selectFrom('entries')
        .select(['run', 'header', 'payload', 'hash'])
        .where('run', 'in', listOf([...logs.keys()]))
        .orderBy('run')
        .orderBy('seq'),
    );
    for (const { run, header, payload, hash } of entries) logs.get(run)?.push({ header, payload, hash });
    return rows.map(({ position, version }) => logs.get(position)?.slice(0, version) ?? []);
  }
}
