import type { Database, Transaction } from 'better-sqlite3';
import { Refusal } from '../../engine/refusal.ts';
import { errorCode } from '../../host/files.ts';

interface Pending {
  write(): unknown;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

const MOST_TURNS = 4;

/** Writes gather for as long as each turn of the event loop brings more, and share a transaction and so one fsync. */
export class GroupCommit {
  readonly #transaction: Transaction<(batch: readonly Pending[]) => unknown[]>;
  #pending: Pending[] = [];

  constructor(database: Database) {
    this.#transaction = database.transaction((batch) => batch.map(({ write }) => write()));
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
      results = this.#transaction.immediate(batch);
    } catch (error) {
      // Cheaper than a savepoint for every write, and a failure still takes no other with it.
      // A lock that could not be had is no one write's fault, and would be waited for again by each.
      if (batch.length > 1 && errorCode(error) !== 'SQLITE_BUSY') for (const one of batch) this.#commit([one]);
      else for (const { reject } of batch) reject(explain(error));
      return;
    }
    for (const [index, { resolve }] of batch.entries()) resolve(results[index]);
  }
}

const explain = (error: unknown): unknown =>
  /^SQLITE_(BUSY|FULL|IOERR|READONLY)/.test(errorCode(error) ?? '')
    ? new Refusal(
        'unavailable',
        `The store cannot be written to: ${(error as Error).message}.${errorCode(error) === 'SQLITE_BUSY' ? '' : ' Is its disk full?'}`,
      )
    : error;
