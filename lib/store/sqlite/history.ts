import { sql } from 'kysely';
import type { SealedEntry } from '../../engine/chain.ts';
import type { RunStatus } from '../../engine/run.ts';
import { type HistoryStore, NOTED, type RunGroup, type RunRow, type Sum, type Window } from '../store.ts';
import { listOf, query } from './connection.ts';
import { ReaderThread } from './reader-thread.ts';

const MARK = sql`format('%016d %s', pk, runs.id)`;
/** A position, a space, an id and a comma. */
const MARK_LENGTH = 16 + 1 + 16 + 1;
const POSITIONS_A_DAY = 86_400_000_000;

const runsIn = (marks: string): RunGroup['newest'] =>
  marks.split(',').map((mark) => ({ id: mark.slice(17), position: Number(mark.slice(0, 16)) }));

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
    const rows = await this.#reader.all(
      query
        .selectFrom(newest(window).select(['pk', 'id', 'name', 'revision', 'status', 'counts']).as('runs'))
        .select(['name', 'revision', 'status', 'counts', sql<number>`count(*)`.as('runs')])
        .select(
          sql<string>`substr(group_concat(${MARK} ORDER BY pk DESC), 1, ${idsPerGroup * MARK_LENGTH - 1})`.as('marks'),
        )
        .groupBy([sql`pk / ${sql.lit(POSITIONS_A_DAY)}`, 'revision', 'status', sql`coalesce(counts, id)`]),
    );
    return rows.map(({ status, counts, marks, ...group }) => {
      const day = new Date(Number(marks.slice(0, 13))).toISOString().slice(0, 10);
      return {
        ...group,
        status: status as RunStatus,
        day,
        counts: counts === null ? null : JSON.parse(counts),
        newest: runsIn(marks),
      };
    });
  }

  async sums(window: Window, part: 'waits' | 'answers'): Promise<Sum[]> {
    const rows = await this.#summer.all(
      query
        .selectFrom([
          newest(window).select(['pk', 'id', 'name', 'revision', part]).as('runs'),
          sql<{ key: string }>`json_each(coalesce(${sql.ref(part)}, json_object(${NOTED}, 0)))`.as('item'),
        ])
        .select([
          'name',
          'revision',
          'item.key',
          sql<number>`sum(item.value)`.as('total'),
          sql<number>`max(pk)`.as('last'),
        ])
        .select(
          sql<string | null>`group_concat(${MARK}) FILTER (WHERE item.key GLOB ${sql.lit(`${NOTED}*`)})`.as('marks'),
        )
        .groupBy(['item.key', 'revision']),
    );
    return rows.map(({ marks, ...sum }) => ({ ...sum, runs: marks === null ? [] : runsIn(marks) }));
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
