import { StoreUnavailable } from '../unavailable.ts';
import type { Connection } from './connection.ts';

interface Pending {
  write(): unknown;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

const MOST_TURNS = 4;
/** The result codes that mean the file cannot be written to now, whatever the write. */
const SQLITE = { BUSY: 5, READONLY: 8, IOERR: 10, FULL: 13 };

/** The low byte of an extended code is its primary code. */
const resultCode = (error: unknown): number => ((error as { errcode?: number }).errcode ?? 0) & 0xff;

/** Writes gather for as long as each turn of the event loop brings more, and share a transaction and so one fsync. */
export class GroupCommit {
  readonly #db: Connection;
  #pending: Pending[] = [];

  constructor(db: Connection) {
    this.#db = db;
  }

  /** `write` may be run twice, so it must touch nothing but the database. */
  run<Result>(write: () => Result): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.#pending.push({ write, resolve, reject }) === 1) this.#gather(MOST_TURNS);
    });
  }

  #gather(turns: number): void {
    const gathered = this.#pending.length;
    setImmediate(() => (this.#pending.length > gathered && turns > 1 ? this.#gather(turns - 1) : this.flush()));
  }

  flush(): void {
    const batch = this.#pending;
    this.#pending = [];
    if (batch.length > 0) this.#commit(batch);
  }

  #commit(batch: readonly Pending[]): void {
    let results: unknown[];
    try {
      results = this.#db.transaction(() => batch.map(({ write }) => write()));
    } catch (error) {
      // Cheaper than a savepoint for every write, and a failure still takes no other with it.
      // A lock that could not be had is no one write's fault, and would be waited for again by each.
      if (batch.length > 1 && resultCode(error) !== SQLITE.BUSY) for (const one of batch) this.#commit([one]);
      else for (const { reject } of batch) reject(explain(error));
      return;
    }
    for (const [index, { resolve }] of batch.entries()) resolve(results[index]);
  }
}

function explain(error: unknown): unknown {
  const code = resultCode(error);
  if (!Object.values(SQLITE).includes(code)) return error;
  const hint = code === SQLITE.BUSY ? '' : ' Is its disk full?';
  return new StoreUnavailable(`The store cannot be written to: ${(error as Error).message}.${hint}`);
}
