import { sql } from 'kysely';
import type { Worker } from '../../protocol/runs/runs.ts';
import type { QueueFilter, RunRow, WorkerStore } from '../store.ts';
import { type Connection, jsonList, query } from './connection.ts';
import type { GroupCommit } from './group-commit.ts';
import { runs, toRunRow } from './runs.ts';

export class SqliteWorkers implements WorkerStore {
  readonly #db: Connection;
  readonly #commits: GroupCommit;

  constructor(db: Connection, commits: GroupCommit) {
    this.#db = db;
    this.#commits = commits;
  }

  async put({ id, host, actor, all, seen_at }: Worker): Promise<void> {
    const row = { id, host, actor: JSON.stringify(actor), serves_all: Number(all), seen_at };
    await this.#commits.run(() => this.#db.run(query.replaceInto('workers').values(row)));
  }

  async remove(id: string): Promise<void> {
    await this.#commits.run(() => this.#db.run(query.deleteFrom('workers').where('id', '=', id)));
  }

  async seenSince(time: string): Promise<Worker[]> {
    const rows = this.#db.all(query.selectFrom('workers').selectAll().where('seen_at', '>=', time).orderBy('id'));
    return rows.map(({ serves_all, actor, ...row }) => ({ ...row, actor: JSON.parse(actor), all: serves_all === 1 }));
  }

  async forgetUnseenSince(time: string): Promise<void> {
    await this.#commits.run(() => this.#db.run(query.deleteFrom('workers').where('seen_at', '<', time)));
  }

  async queue({ worker, starter, decides, tasks = [], skip, aliveSince, limit }: QueueFilter): Promise<RunRow[]> {
    const otherWorkers = query
      .selectFrom('workers')
      .select('id')
      .where('seen_at', '>=', aliveSince)
      .where('id', '!=', worker);
    const offered = runs
      .where('delegated', '=', 1)
      // The `+` keeps SQLite off the index of starters, which holds finished runs too.
      .$if(starter !== undefined, (rows) => rows.where(sql`+starter_id`, '=', starter))
      .where(sql`name || '@' || revision`, 'not in', jsonList(skip))
      .where(sql`id || '@' || version`, 'not in', jsonList(skip))
      .orderBy('pk')
      .limit(limit);
    // Only scripts leave files behind them, so only scripts stay with one worker.
    const scripts = offered
      .where('awaiting', '=', 'claim')
      .where((row) => row.or([row('worker', 'is', null), row('worker', 'not in', otherWorkers)]));
    const rows = [
      ...this.#db.all(scripts),
      ...(decides ? this.#db.all(offered.where('awaiting', '=', 'decision')) : []),
      ...(tasks.length > 0
        ? this.#db.all(offered.where('awaiting', '=', 'client_task').where('step', 'in', jsonList(tasks)))
        : []),
    ];
    return rows
      .sort((a, b) => a.pk - b.pk)
      .slice(0, limit)
      .map(toRunRow);
  }
}
