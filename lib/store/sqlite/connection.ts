import { DatabaseSync, type SQLInputValue, type StatementSync } from 'node:sqlite';
import {
  type Compilable,
  DummyDriver,
  type InferResult,
  Kysely,
  type RawBuilder,
  SqliteAdapter,
  SqliteIntrospector,
  SqliteQueryCompiler,
  sql,
} from 'kysely';
import { LRUCache } from 'lru-cache';
import type { Tables } from './tables.generated.ts';

const BUSY_TIMEOUT_MS = 10_000;

/** Builds and types queries, and runs none: Kysely's own execution is asynchronous, and a transaction here must not be. */
export const query = new Kysely<Tables>({
  dialect: {
    createAdapter: () => new SqliteAdapter(),
    createDriver: () => new DummyDriver(),
    createIntrospector: (db) => new SqliteIntrospector(db),
    createQueryCompiler: () => new SqliteQueryCompiler(),
  },
});

/** For `in`: one parameter however long the list, so that one prepared statement serves. */
export const jsonList = <Value extends string | number>(values: readonly Value[]): RawBuilder<Value> =>
  sql`(SELECT value FROM json_each(${JSON.stringify(values)}))`;

const PRAGMAS = [
  'journal_mode = WAL',
  // With NORMAL, a power cut can lose the last commits.
  'synchronous = FULL',
  // On macOS, a plain fsync leaves the data in the drive's cache. Other systems ignore this.
  'fullfsync = ON',
  // Commits rewrite the same few pages, and a checkpoint copies each only once. In pages: 16 MB.
  'wal_autocheckpoint = 4000',
  // In KiB. The system caches the file's pages too.
  'cache_size = -8000',
];

export class Connection {
  readonly file: string;
  readonly database: DatabaseSync;
  readonly #statements = new LRUCache<string, StatementSync>({ max: 200 });

  constructor(file: string) {
    this.file = file;
    this.database = new DatabaseSync(file, { timeout: BUSY_TIMEOUT_MS });
    for (const pragma of PRAGMAS) this.database.exec(`PRAGMA ${pragma}`);
  }

  prepare(sql: string): StatementSync {
    let statement = this.#statements.get(sql);
    if (!statement) {
      statement = this.database.prepare(sql);
      this.#statements.set(sql, statement);
    }
    return statement;
  }

  all<Query extends Compilable>(builder: Query): InferResult<Query> {
    const { sql, parameters } = builder.compile();
    return this.prepare(sql).all(...(parameters as SQLInputValue[])) as InferResult<Query>;
  }

  /** Reads rows only as they are asked for. */
  each<Query extends Compilable>(builder: Query): Iterable<InferResult<Query>[number]> {
    const { sql, parameters } = builder.compile();
    return this.prepare(sql).iterate(...(parameters as SQLInputValue[])) as Iterable<InferResult<Query>[number]>;
  }

  first<Query extends Compilable>(builder: Query): InferResult<Query>[number] | undefined {
    return this.all(builder)[0];
  }

  /** Gives the number of rows changed. */
  run(builder: Compilable): number {
    const { sql, parameters } = builder.compile();
    return Number(this.prepare(sql).run(...(parameters as SQLInputValue[])).changes);
  }

  /** Takes the write lock first, so that what `work` reads still holds when it writes. */
  transaction<Result>(work: () => Result): Result {
    this.prepare('BEGIN IMMEDIATE').run();
    try {
      const result = work();
      this.prepare('COMMIT').run();
      return result;
    } finally {
      // After some errors, such as a full disk, SQLite has rolled back by itself.
      if (this.database.isTransaction) this.database.exec('ROLLBACK');
    }
  }
}
