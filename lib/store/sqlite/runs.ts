import type { StatementSync } from 'node:sqlite';
import { type RawBuilder, type Selectable, type SqlBool, sql } from 'kysely';
import type { SealedEntry } from '../../engine/log/chain.ts';
import { AWAITED, statusWhileAwaiting } from '../../engine/run.ts';
import { type Page, type PageQuery, toPage } from '../../protocol/paging.ts';
import { positionRange } from '../cursor.ts';
import type { Append, Receipt, RunFilter, RunRow, RunStore } from '../store.ts';
import { type Connection, jsonList, query } from './connection.ts';
import type { SqliteDue } from './due.ts';
import type { GroupCommit } from './group-commit.ts';
import type { Tables } from './tables.generated.ts';

const runs = query.selectFrom('runs').selectAll();

const FEW_RUNS = 5_000;

type Stored = Selectable<Tables['runs']>;

const toRunRow = ({ pk, id, starter_id: _s, counts: _c, waits: _w, answers: _a, ...row }: Stored): RunRow => ({
  run_id: id,
  position: pk,
  ...row,
  started_by: JSON.parse(row.started_by),
  delegated: row.delegated === 1,
  status: row.status as RunRow['status'],
  awaiting: row.awaiting as RunRow['awaiting'],
});

/** Through one of the two partial indexes, which leave out the runs that are done. */
function statusCondition({ awaiting, status }: RunFilter): RawBuilder<SqlBool> | undefined {
  if (awaiting) return sql`awaiting = ${awaiting}`;
  if (status === undefined || status === 'done') return undefined;
  const awaited = AWAITED.filter((each) => statusWhileAwaiting(each) === status);
  return awaited.length > 0
    ? sql`awaiting IN (${sql.join(awaited)})`
    : sql`status IN ('failed', 'cancelled') AND status = ${status}`;
}

/**
 * SQLite does not know that most runs are done, so it is told which index to walk: that of the status, or else of the
 * first filter here. A `+` before a column keeps it off the others.
 */
function indexedConditions(filter: RunFilter, byStarter: boolean): RawBuilder<SqlBool>[] {
  const { status, name, starter, revision } = filter;
  const columns = [
    ['starter_id', byStarter ? starter : undefined],
    ['name', name],
    ['starter_id', byStarter ? undefined : starter],
    ['status', status],
    ['revision', revision],
  ] as const;
  const byStatus = statusCondition(filter);
  const rest = columns
    .filter(([, value]) => value !== undefined)
    .map(
      ([column, value], index) =>
        sql<SqlBool>`${sql.raw(index === 0 && !byStatus ? '' : '+')}${sql.ref(column)} = ${value}`,
    );
  return byStatus ? [byStatus, ...rest] : rest;
}

function otherConditions(filter: RunFilter): RawBuilder<SqlBool>[] {
  const { delegated, delegatedOrStarter, steps, except, exceptWorkers } = filter;
  return [
    delegated && sql<SqlBool>`delegated`,
    delegatedOrStarter !== undefined && sql<SqlBool>`(delegated OR +starter_id = ${delegatedOrStarter})`,
    steps && sql<SqlBool>`step IN ${jsonList(steps)}`,
    except && sql<SqlBool>`name || '@' || revision NOT IN ${jsonList(except)}`,
    except && sql<SqlBool>`id || '@' || version NOT IN ${jsonList(except)}`,
    exceptWorkers && sql<SqlBool>`coalesce(worker, '') NOT IN ${jsonList(exceptWorkers)}`,
  ].filter((condition) => typeof condition === 'object');
}

/** Every call appends, so these are prepared once, and skip the query builder. */
const APPEND_SQL = {
  insertRun: `INSERT INTO runs (updated_at, version, status, step, awaiting, steps, worker, head, counts, waits, answers,
      pk, id, name, revision, starter_id, started_by, delegated, started_at)
    VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`,
  updateRun: `UPDATE runs SET updated_at = ?, version = ?, status = ?, step = ?, awaiting = ?, steps = ?, worker = ?,
      head = ?, counts = ?, waits = ?, answers = ?
    WHERE pk = ? AND version = ? AND head = ?`,
  insertEntry: 'INSERT INTO entries (run, seq, header, hash, payload) VALUES (?, ?, ?, ?, ?)',
  findReceipt: 'SELECT * FROM receipts WHERE actor_id = ? AND key = ?',
  insertReceipt: `INSERT INTO receipts (actor_id, key, fingerprint, run_id, from_version, to_version, created_at)
    VALUES (:actor_id, :key, :fingerprint, :run_id, :from_version, :to_version, :created_at)`,
};

export class SqliteRuns implements RunStore {
  readonly #db: Connection;
  readonly #commits: GroupCommit;
  readonly #due: SqliteDue;
  readonly #epoch: () => number;
  readonly #statements: Record<keyof typeof APPEND_SQL, StatementSync>;

  constructor(db: Connection, commits: GroupCommit, due: SqliteDue, epoch: () => number) {
    this.#db = db;
    this.#commits = commits;
    this.#due = due;
    this.#epoch = epoch;
    const prepared = Object.entries(APPEND_SQL).map(([name, sql]) => [name, db.database.prepare(sql)]);
    this.#statements = Object.fromEntries(prepared);
  }

  append(append: Append): Promise<boolean> {
    const { epoch, row, sealed, receipt, performs } = append;
    const { findReceipt, insertEntry, insertReceipt } = this.#statements;
    const from = row.version - sealed.length;
    return this.#commits.run(() => {
      if (epoch !== this.#epoch() || (receipt && findReceipt.get(receipt.actor_id, receipt.key))) return false;
      if (performs && !this.#due.isUnchanged(performs)) return false;
      if (!this.#putRow(append, from)) return false;
      this.#due.put(append);
      for (const [index, { header, hash, payload }] of sealed.entries()) {
        insertEntry.run(row.position, from + index, header, hash, payload);
      }
      if (receipt) insertReceipt.run({ ...receipt });
      return true;
    });
  }

  #putRow({ row, tally, previousHead }: Append, from: number): boolean {
    const { insertRun, updateRun } = this.#statements;
    const { updated_at, version, status, step, awaiting, steps, worker, head, position } = row;
    const changing = [
      updated_at,
      version,
      status,
      step,
      awaiting,
      steps,
      worker,
      head,
      tally && JSON.stringify(tally.counts),
      tally && JSON.stringify(tally.waits),
      tally && JSON.stringify(tally.answers),
      position,
    ];
    if (from > 0) return updateRun.run(...changing, from, previousHead).changes > 0;
    const { run_id, name, revision, started_by, delegated, started_at } = row;
    const fixed = [run_id, name, revision, started_by.id, JSON.stringify(started_by), Number(delegated), started_at];
    return insertRun.run(...changing, ...fixed).changes > 0;
  }

  async row(id: string): Promise<RunRow | undefined> {
    return this.#db.all(runs.where('id', '=', id)).map(toRunRow)[0];
  }

  async log(id: string, from: number, to: number, maxLength = Number.POSITIVE_INFINITY): Promise<SealedEntry[]> {
    const entries = query
      .selectFrom('entries')
      .select(['header', 'payload', 'hash'])
      .where('run', '=', query.selectFrom('runs').select('pk').where('id', '=', id))
      .where('seq', '>=', from)
      .where('seq', '<', to)
      .orderBy('seq');
    const log: SealedEntry[] = [];
    let length = 0;
    for (const entry of this.#db.each(entries)) {
      log.push(entry);
      length += entry.payload.length;
      if (length >= maxLength) break;
    }
    return log;
  }

  async list(filter: RunFilter): Promise<Page<RunRow>> {
    const { from, to } = positionRange(filter);
    const rows = this.#db.all(
      runs
        .where((where) =>
          where.and([...indexedConditions(filter, this.#hasFewRuns(filter)), ...otherConditions(filter)]),
        )
        .where('pk', '>=', from)
        .where('pk', '<', to)
        .orderBy('pk', filter.order === 'oldest' ? 'asc' : 'desc')
        .limit(filter.limit + 1),
    );
    return toPage(rows.map(toRunRow), filter.limit, ({ position }) => String(position));
  }

  /** Such a starter's runs are quicker to walk than a name's, which may be millions with none of theirs among them. */
  #hasFewRuns({ name, starter }: RunFilter): boolean {
    if (name === undefined || starter === undefined) return false;
    const past = query.selectFrom('runs').select('pk').where('starter_id', '=', starter).limit(1).offset(FEW_RUNS);
    return this.#db.first(past) === undefined;
  }

  /** Entries are never deleted, so their rowids count up in the order of commit. */
  async changedSince(since: number | undefined, limit: number): Promise<{ rows: RunRow[]; mark: number }> {
    const mark = Number(this.#db.prepare('SELECT max(rowid) AS mark FROM entries').get()?.mark ?? 0);
    const moved = sql<number>`(SELECT run FROM entries WHERE rowid > ${since ?? mark} AND rowid <= ${mark})`;
    return { rows: this.#db.all(runs.where('pk', 'in', moved).limit(limit + 1)).map(toRunRow), mark };
  }

  async receipts({ limit, cursor }: PageQuery): Promise<Page<Receipt>> {
    const [actor = '', key = ''] = JSON.parse(cursor ?? '[]') as string[];
    const later = query.selectFrom('receipts').selectAll().where(sql<SqlBool>`(actor_id, key) > (${actor}, ${key})`);
    const rows = this.#db.all(
      later
        .orderBy('actor_id')
        .orderBy('key')
        .limit(limit + 1),
    );
    return toPage(rows, limit, (last) => JSON.stringify([last.actor_id, last.key]));
  }

  putReceipts(receipts: readonly Receipt[]): Promise<void> {
    return this.#commits.run(() => {
      for (const receipt of receipts) this.#statements.insertReceipt.run({ ...receipt });
    });
  }

  async receipt(actorId: string, key: string): Promise<Receipt | undefined> {
    return this.#statements.findReceipt.get(actorId, key) as Receipt | undefined;
  }

  forgetReceipts(time: string, limit: number): Promise<number> {
    const old = 'DELETE FROM receipts WHERE rowid IN (SELECT rowid FROM receipts WHERE created_at < ? LIMIT ?)';
    return this.#commits.run(() => Number(this.#db.prepare(old).run(time, limit).changes));
  }
}
