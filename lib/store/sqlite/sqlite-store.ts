import path from 'node:path';
import { makeFolder } from '../../host/files.ts';
import type { AdminEntry, AdminLogQuery } from '../../protocol/access/access.ts';
import { type Page, toPage } from '../../protocol/paging.ts';
import { positionRange } from '../cursor.ts';
import type { Setting, Store, StoredQuery, Write } from '../store.ts';
import { SqliteAccess } from './access.ts';
import { SqliteCatalog } from './catalog.ts';
import { Connection, query } from './connection.ts';
import { DATABASE_FILE } from './database-file.ts';
import { SqliteDue } from './due.ts';
import { GroupCommit } from './group-commit.ts';
import { SqliteHistory } from './history.ts';
import { applyMigrations, earlierFormat, upgrade } from './migrate.ts';
import { SqliteRuns } from './runs.ts';
import { SqliteWorkers } from './workers.ts';

export class SqliteStore implements Store {
  readonly backend = 'filesystem';
  readonly migratedFrom: number | undefined;
  readonly catalog: SqliteCatalog;
  readonly access: SqliteAccess;
  readonly runs: SqliteRuns;
  readonly due: SqliteDue;
  readonly workers: SqliteWorkers;
  readonly history: SqliteHistory;
  readonly #db: Connection;
  readonly #commits: GroupCommit;
  readonly #epoch: () => number;

  /** Opens the store in the folder `root`, making it or bringing it up to date. */
  constructor(root: string) {
    makeFolder(root, 0o700);
    const file = path.join(root, DATABASE_FILE);
    this.migratedFrom = earlierFormat(file);
    if (this.migratedFrom) upgrade(file);
    this.#db = new Connection(file);
    try {
      this.#db.transaction(() => applyMigrations(this.#db.database));
    } catch (error) {
      this.#db.database.close();
      throw error;
    }
    const lastChange = this.#db.database.prepare('SELECT max(seq) AS epoch FROM admin_log');
    this.#epoch = () => Number(lastChange.get()?.epoch ?? 0);
    this.#commits = new GroupCommit(this.#db);
    this.catalog = new SqliteCatalog(this.#db);
    this.access = new SqliteAccess(this.#db, this.#commits);
    this.due = new SqliteDue(this.#db, this.#commits);
    this.runs = new SqliteRuns(this.#db, this.#commits, this.due, this.#epoch);
    this.workers = new SqliteWorkers(this.#db, this.#commits);
    this.history = new SqliteHistory(this.#db.file);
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
    else if (write.put === 'credential') this.access.putCredential(write.record);
    else if (write.record) this.#db.run(query.replaceInto('queries').values(write.record));
    else this.#db.run(query.deleteFrom('queries').where('name', '=', write.name));
  }

  async adminLog({ limit, cursor, name }: AdminLogQuery): Promise<Page<AdminEntry>> {
    const rows = this.#db.all(
      query
        .selectFrom('admin_log')
        .selectAll()
        .where((where) => where.and({ name }))
        .where('seq', '<', positionRange({ cursor }).to)
        .orderBy('seq', 'desc')
        .limit(limit + 1),
    );
    const entries = rows.map((row) => ({
      ...row,
      action: row.action as AdminEntry['action'],
      actor: JSON.parse(row.actor),
      detail: JSON.parse(row.detail),
    }));
    return toPage(entries, limit, ({ seq }) => String(seq));
  }

  async storedQueries(): Promise<StoredQuery[]> {
    return this.#db.all(query.selectFrom('queries').selectAll().orderBy('name'));
  }

  async setting(key: Setting): Promise<string | undefined> {
    return this.#db.first(query.selectFrom('settings').select('value').where('key', '=', key))?.value;
  }

  async putSetting(key: Setting, value: string | null): Promise<void> {
    const write =
      value === null
        ? query.deleteFrom('settings').where('key', '=', key)
        : query.replaceInto('settings').values({ key, value });
    await this.#commits.run(() => this.#db.run(write));
  }

  async close(): Promise<void> {
    await this.history.close();
    this.#commits.flush();
    this.#db.database.close();
  }
}
