import { mkdirSync } from 'node:fs';
import path from 'node:path';
import type { AdminEntry, AdminLogQuery } from '../../protocol/access.ts';
import { type Page, pageOf } from '../../protocol/paging.ts';
import type { Store, Write } from '../store.ts';
import { SqliteAccess } from './access.ts';
import { SqliteCatalog } from './catalog.ts';
import { Connection, query } from './connection.ts';
import { below } from './cursor.ts';
import { GroupCommit } from './group-commit.ts';
import { migrate } from './migrate.ts';
import { SqliteRuns } from './runs.ts';
import { SqliteWorkers } from './workers.ts';

export const DATABASE_FILE = 'aip.sqlite';

export class SqliteStore implements Store {
  readonly backend = 'filesystem';
  readonly catalog: SqliteCatalog;
  readonly access: SqliteAccess;
  readonly runs: SqliteRuns;
  readonly workers: SqliteWorkers;
  readonly #db: Connection;
  readonly #commits: GroupCommit;
  readonly #epoch: () => number;

  /** Opens the store in the folder `root`, making it or bringing it up to date. */
  constructor(root: string) {
    mkdirSync(root, { recursive: true, mode: 0o700 });
    this.#db = new Connection(path.join(root, DATABASE_FILE));
    try {
      migrate(this.#db.database);
    } catch (error) {
      this.#db.database.close();
      throw error;
    }
    const lastChange = this.#db.database.prepare<[], number | null>('SELECT max(seq) FROM admin_log').pluck();
    this.#epoch = () => lastChange.get() ?? 0;
    this.#commits = new GroupCommit(this.#db.database);
    this.catalog = new SqliteCatalog(this.#db);
    this.access = new SqliteAccess(this.#db, this.#commits);
    this.runs = new SqliteRuns(this.#db, this.#commits, this.#epoch);
    this.workers = new SqliteWorkers(this.#db, this.#commits);
  }

  async epoch(): Promise<number> {
    return this.#epoch();
  }

  change(entry: AdminEntry, writes: readonly Write[]): Promise<boolean> {
    const row = { ...entry, actor: JSON.stringify(entry.actor), detail: JSON.stringify(entry.detail) };
    return this.#commits.run(() => {
      if (this.#epoch() !== entry.seq - 1) return false;
      for (const write of writes) this.#put(write);
      this.#db.run(query.insertInto('admin_log').values(row));
      return true;
    });
  }

  #put(write: Write): void {
    if (write.put === 'content') this.catalog.putContent(write);
    else if (write.put === 'revision') this.catalog.putRevision(write.name, write.record);
    else if (write.put === 'name') this.catalog.putName(write);
    else if (write.put === 'principal') this.access.putPrincipal(write.record);
    else this.access.putCredential(write.record);
  }

  async adminLog({ limit, cursor, name }: AdminLogQuery): Promise<Page<AdminEntry>> {
    const rows = this.#db.all(
      query
        .selectFrom('admin_log')
        .selectAll()
        .where((where) => where.and({ name }))
        .where('seq', '<', below(cursor))
        .orderBy('seq', 'desc')
        .limit(limit + 1),
    );
    const entries = rows.map((row) => ({
      ...row,
      action: row.action as AdminEntry['action'],
      actor: JSON.parse(row.actor),
      detail: JSON.parse(row.detail),
    }));
    return pageOf(entries, limit, ({ seq }) => String(seq));
  }

  async secret(): Promise<string> {
    const row = this.#db.first(query.selectFrom('settings').select('value').where('key', '=', 'secret'));
    if (!row) throw new Error('The store has lost its secret');
    return row.value;
  }

  async close(): Promise<void> {
    this.#commits.flush();
    this.#db.database.close();
  }
}
