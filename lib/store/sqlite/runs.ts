import type { Statement } from 'better-sqlite3';
import type { Selectable } from 'kysely';
import type { SealedEntry } from '../../engine/chain.ts';
import { type Page, pageOf } from '../../protocol/paging.ts';
import type { Append, Receipt, RunFilter, RunRow, RunStore } from '../store.ts';
import { type Connection, query } from './connection.ts';
import { below } from './cursor.ts';
import type { GroupCommit } from './group-commit.ts';
import type { Tables } from './tables.generated.ts';

const RECEIPTS_FORGOTTEN_AT_ONCE = 5_000;

export const runs = query.selectFrom('runs').selectAll();

export const toRunRow = ({ pk: _, id, starter_id: __, ...row }: Selectable<Tables['runs']>): RunRow => ({
  run_id: id,
  ...row,
  started_by: JSON.parse(row.started_by),
  delegated: row.delegated === 1,
  status: row.status as RunRow['status'],
  awaiting: row.awaiting as RunRow['awaiting'],
});

/** Every call appends, so these are prepared once, and skip the query builder. */
const APPEND_SQL = {
  insertRun: `INSERT INTO runs (updated_at, version, status, step, awaiting, steps, worker, lease_expires,
      id, name, revision, starter_id, started_by, delegated, started_at)
    VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`,
  findRun: 'SELECT pk FROM runs WHERE id = ? AND version = ?',
  updateRun: `UPDATE runs SET updated_at = ?, version = ?, status = ?, step = ?, awaiting = ?, steps = ?, worker = ?, lease_expires = ?
    WHERE pk = ?`,
  insertEntry: 'INSERT INTO entries (run, seq, header, hash, payload) VALUES (?, ?, ?, ?, ?)',
  findReceipt: 'SELECT * FROM receipts WHERE actor_id = ? AND key = ?',
  insertReceipt: `INSERT INTO receipts (actor_id, key, fingerprint, run_id, from_version, to_version, created_at)
    VALUES (:actor_id, :key, :fingerprint, :run_id, :from_version, :to_version, :created_at)`,
};

export class SqliteRuns implements RunStore {
  readonly #db: Connection;
  readonly #commits: GroupCommit;
  readonly #epoch: () => number;
  readonly #statements: Record<keyof typeof APPEND_SQL, Statement>;

  constructor(db: Connection, commits: GroupCommit, epoch: () => number) {
    this.#db = db;
    this.#commits = commits;
    this.#epoch = epoch;
    const prepared = Object.entries(APPEND_SQL).map(([name, sql]) => [name, db.database.prepare(sql)]);
    this.#statements = Object.fromEntries(prepared);
    this.#statements.findRun.pluck();
  }

  append({ epoch, row, sealed, receipt }: Append): Promise<boolean> {
    const { findReceipt, insertEntry, insertReceipt } = this.#statements;
    const from = row.version - sealed.length;
    return this.#commits.run(() => {
      if (epoch !== this.#epoch() || (receipt && findReceipt.get(receipt.actor_id, receipt.key))) return false;
      const pk = this.#putRow(row, from);
      if (pk === undefined) return false;
      for (const [index, { header, hash, payload }] of sealed.entries())
        insertEntry.run(pk, from + index, header, hash, payload);
      if (receipt) insertReceipt.run(receipt);
      return true;
    });
  }

  #putRow(row: RunRow, from: number): number | undefined {
    const { insertRun, findRun, updateRun } = this.#statements;
    const changing = [
      row.updated_at,
      row.version,
      row.status,
      row.step,
      row.awaiting,
      row.steps,
      row.worker,
      row.lease_expires,
    ];
    if (from > 0) {
      const pk = findRun.get(row.run_id, from) as number | undefined;
      if (pk !== undefined) updateRun.run(changing, pk);
      return pk;
    }
    const { run_id, name, revision, started_by, delegated, started_at } = row;
    const fixed = [run_id, name, revision, started_by.id, JSON.stringify(started_by), Number(delegated), started_at];
    const { changes, lastInsertRowid } = insertRun.run(changing, fixed);
    return changes > 0 ? Number(lastInsertRowid) : undefined;
  }

  async row(id: string): Promise<RunRow | undefined> {
    return this.#db.all(runs.where('id', '=', id)).map(toRunRow)[0];
  }

  async log(id: string, from: number, to: number): Promise<SealedEntry[]> {
    return this.#db.all(
      query
        .selectFrom('entries')
        .select(['header', 'payload', 'hash'])
        .where('run', '=', query.selectFrom('runs').select('pk').where('id', '=', id))
        .where('seq', '>=', from)
        .where('seq', '<', to)
        .orderBy('seq'),
    );
  }

  async list({ limit, cursor, name, revision, status, starter }: RunFilter): Promise<Page<RunRow>> {
    const rows = this.#db.all(
      runs
        .where((where) => where.and({ name, revision, status, starter_id: starter }))
        .where('pk', '<', below(cursor))
        .orderBy('pk', 'desc')
        .limit(limit + 1),
    );
    const { items, next } = pageOf(rows, limit, ({ pk }) => String(pk));
    return { items: items.map(toRunRow), next };
  }

  async receipt(actorId: string, key: string): Promise<Receipt | undefined> {
    return this.#statements.findReceipt.get(actorId, key) as Receipt | undefined;
  }

  async forgetReceipts(time: string): Promise<void> {
    const old = 'DELETE FROM receipts WHERE rowid IN (SELECT rowid FROM receipts WHERE created_at < ? LIMIT ?)';
    await this.#commits.run(() => this.#db.prepare(old).run(time, RECEIPTS_FORGOTTEN_AT_ONCE));
  }

  extendLease(id: string, version: number, until: string): Promise<boolean> {
    const extend = query
      .updateTable('runs')
      .set({ lease_expires: until })
      .where('id', '=', id)
      .where('version', '=', version);
    return this.#commits.run(() => this.#db.run(extend) > 0);
  }

  async leasesExpiredBy(time: string): Promise<RunRow[]> {
    return this.#db.all(runs.where('awaiting', '=', 'script').where('lease_expires', '<=', time)).map(toRunRow);
  }
}
