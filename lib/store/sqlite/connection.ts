import Database, { type Statement } from 'better-sqlite3';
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
export const listOf = <Value extends string | number>(values: readonly Value[]): RawBuilder<Value> =>
  sql`(SELECT value FROM json_each(${JSON.stringify(values)}))`;

export class Connection {
  readonly database: Database.Database;
  readonly #statements = new LRUCache<string, Statement>({ max: 200 });

  constructor(file: string) {
    this.database = new Database(file, { timeout: BUSY_TIMEOUT_MS });
    this.database.pragma('journal_mode = WAL');
    // A reopened WAL file falls back to NORMAL, which can lose the last commits to a power cut.
    this.database.pragma('synchronous = FULL');
    // Commits rewrite the same few pages, and a checkpoint copies each only once. In pages: 16 MB.
    this.database.pragma('wal_autocheckpoint = 4000');
    // In KiB. Half the default: the system keeps the file's pages too.
    this.database.pragma('cache_size = -8000');
  }

  prepare<Row = unknown>(sql: string): Statement<unknown[], Row> {
    let statement = this.#statements.get(sql);
    if (!statement) {
      statement = this.database.prepare(sql);
      this.#statements.set(sql, statement);
    }
    return statement as Statement<unknown[], Row>;
  }

  all<Query extends Compilable>(builder: Query): InferResult<Query> {
    const { sql, parameters } = builder.compile();
    return this.prepare(sql).all(...parameters) as InferResult<Query>;
  }

  first<Query extends Compilable>(builder: Query): InferResult<Query>[number] | undefined {
    return this.all(builder)[0];
  }

  /** Gives the number of rows changed. */
  run(builder: Compilable): number {
    const { sql, parameters } = builder.compile();
    return this.prepare(sql).run(...parameters).changes;
  }
}
