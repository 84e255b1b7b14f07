import { sql } from 'kysely';
import type { SealedEntry } from '../../engine/chain.ts';
import type { RunStatus } from '../../engine/run.ts';
import { type HistoryStore, NOTED, type RunGroup, type RunRow, type Sum, type Window } from '../store.ts';
import { listOf, query } from './connection.ts';
import { ReaderThread } from './reader-thread.ts';

const POSITIONS_A_DAY = 86_400_000_000;

/** As `totals` in reader.cjs gives it. */
interface Total {
  key: string;
  total: number;
  last: number;
  runs: RunGroup['newest'];
}

const totalsIn = (row?: { totals: string }): Total[] => JSON.parse(row?.totals ?? '[]');

const newest = ({ name, revision, size }: Window) =>
  query
    .selectFrom('runs')
    .where((where) => where.and({ name, revision }))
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

  async groups(window: Window, idsPerGroup: number): Promise<RunGroup[]> {
    const key = sql`concat_ws(' ', pk / ${sql.lit(POSITIONS_A_DAY)}, name, revision, status, coalesce(counts, id))`;
    const [found] = await this.#reader.all(
      query
        .selectFrom(newest(window).select(['pk', 'id', 'name', 'revision', 'status', 'counts']).as('runs'))
        .select(sql<string>`totals(${key}, 1, pk, id, ${idsPerGroup})`.as('totals')),
    );
    return totalsIn(found).map(({ key, total, last, runs }) => {
      const [, name = '', revision = '', status, countsOrId = ''] = /^\d+ (\S+) (\S+) (\S+) (.*)/s.exec(key) ?? [];
      return {
        name,
        revision,
        status: status as RunStatus,
        day: new Date(last / 1_000).toISOString().slice(0, 10),
        counts: countsOrId.startsWith('{') ? JSON.parse(countsOrId) : null,
        runs: total,
        newest: runs,
      };
    });
  }

  async sums(window: Window, part: 'waits' | 'answers'): Promise<Sum[]> {
    const id = sql`iif(unicode(item.key) = unicode(${sql.lit(NOTED)}), runs.id, NULL)`;
    const [found] = await this.#summer.all(
      query
        .selectFrom([
          newest(window).select(['pk', 'id', 'name', 'revision', part]).as('runs'),
          sql`json_each(coalesce(${sql.ref(part)}, json_object(${NOTED}, 0)))`.as('item'),
        ])
        .select(
          sql<string>`totals(name || ' ' || revision || ' ' || item.key, item.value, pk, ${id}, ${window.size})`.as(
            'totals',
          ),
        ),
    );
    return totalsIn(found).map(({ key: whole, total, last, runs }) => {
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
