import type { Worker } from '../../protocol/runs/runs.ts';
import type { WorkerStore } from '../store.ts';
import { type Connection, query } from './connection.ts';
import type { GroupCommit } from './group-commit.ts';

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
}
