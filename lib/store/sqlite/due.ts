import type { DueRecord, OverdueReport } from '../../protocol/runs/due-work.ts';
import type { Append, DueKey, DueStore } from '../store.ts';
import { type Connection, query } from './connection.ts';
import type { GroupCommit } from './group-commit.ts';

const toKey = ({ run_id, kind, version }: DueKey): DueKey => ({ run_id, kind, version });
const update = (key: DueKey) => query.updateTable('due_work').where((row) => row.and(toKey(key)));
const dueBy = (time: string) => query.selectFrom('due_work').where('due_at', '<=', time);

/** Every script adds one and removes it, so these skip the query builder. */
const ADD = 'INSERT INTO due_work (run_id, kind, version, due_at, attempts) VALUES (?, ?, ?, ?, 0)';
const REMOVE = 'DELETE FROM due_work WHERE run_id = ? AND kind = ? AND version = ?';

export class SqliteDue implements DueStore {
  readonly #db: Connection;
  readonly #commits: GroupCommit;

  constructor(db: Connection, commits: GroupCommit) {
    this.#db = db;
    this.#commits = commits;
  }

  /** Within an append's transaction, as is `put`. */
  isUnchanged(taken: DueRecord): boolean {
    const found = query.selectFrom('due_work').select('due_at');
    return this.#db.first(found.where((row) => row.and(toKey(taken))))?.due_at === taken.due_at;
  }

  put({ row: { run_id }, due, obsolete }: Append): void {
    for (const { kind, version } of obsolete) this.#db.prepare(REMOVE).run(run_id, kind, version);
    for (const { kind, version, due_at } of due) this.#db.prepare(ADD).run(run_id, kind, version, due_at);
  }

  async take(now: string, retry_at: string, limit: number): Promise<DueRecord[]> {
    const free = dueBy(now)
      .selectAll()
      .where((row) => row.or([row('retry_at', 'is', null), row('retry_at', '<=', now)]))
      .orderBy('due_at')
      .limit(limit);
    // Usually there is none, and then no lock is taken.
    if (!this.#db.first(free.limit(1))) return [];
    return this.#commits.run(() =>
      (this.#db.all(free) as DueRecord[]).map((work) => {
        const attempts = work.attempts + 1;
        this.#db.run(update(work).set({ attempts, retry_at }));
        return { ...work, attempts, retry_at };
      }),
    );
  }

  async release(taken: DueRecord, retry_at: string, error: string | null): Promise<void> {
    await this.#commits.run(() =>
      this.#db.run(update(taken).where('due_at', '=', taken.due_at).set({ retry_at, error })),
    );
  }

  postpone(key: DueKey, due_at: string): Promise<boolean> {
    return this.#commits.run(
      () => this.#db.run(update(key).set({ due_at, attempts: 0, error: null, retry_at: null })) > 0,
    );
  }

  async remove({ run_id, kind, version }: DueKey): Promise<void> {
    await this.#commits.run(() => this.#db.prepare(REMOVE).run(run_id, kind, version));
  }

  async overdue(time: string, limit: number): Promise<OverdueReport> {
    const { overdue = 0, failing = 0 } =
      this.#db.first(
        dueBy(time).select(({ fn }) => [fn.countAll<number>().as('overdue'), fn.count<number>('error').as('failing')]),
      ) ?? {};
    return {
      overdue,
      failing,
      items: this.#db.all(dueBy(time).selectAll().orderBy('due_at').limit(limit)) as DueRecord[],
    };
  }
}
