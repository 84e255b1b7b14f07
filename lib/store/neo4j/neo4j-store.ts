import type { AdminEntry, AdminLogQuery } from '../../protocol/access/access.ts';
import { type Page, toPage } from '../../protocol/paging.ts';
import { positionRange } from '../cursor.ts';
import type { Setting, Store, StoredQuery, Write } from '../store.ts';
import { Neo4jAccess, pattern } from './access.ts';
import { AppendQueue } from './append-queue.ts';
import { Neo4jCatalog } from './catalog.ts';
import { applyChange } from './changes.ts';
import { Neo4jCypher } from './cypher.ts';
import { Neo4jDue } from './due.ts';
import { Graph, int, type Neo4jSettings } from './graph.ts';
import { Neo4jHistory } from './history.ts';
import { STORE } from './run-nodes.ts';
import { Neo4jRuns } from './runs.ts';
import { migrate } from './schema.ts';
import { Neo4jWorkers } from './workers.ts';

export class Neo4jStore implements Store {
  readonly backend = 'neo4j';
  readonly migratedFrom: number | undefined;
  readonly catalog: Neo4jCatalog;
  readonly access: Neo4jAccess;
  readonly runs: Neo4jRuns;
  readonly due: Neo4jDue;
  readonly workers: Neo4jWorkers;
  readonly history: Neo4jHistory;
  readonly cypher: Neo4jCypher;
  readonly #graph: Graph;
  readonly #appends: AppendQueue;

  private constructor(graph: Graph, migratedFrom: number | undefined) {
    this.migratedFrom = migratedFrom;
    this.#graph = graph;
    this.#appends = new AppendQueue(graph);
    this.catalog = new Neo4jCatalog(graph);
    this.access = new Neo4jAccess(graph);
    this.runs = new Neo4jRuns(graph, this.#appends);
    this.due = new Neo4jDue(graph);
    this.workers = new Neo4jWorkers(graph);
    this.history = new Neo4jHistory(graph);
    this.cypher = new Neo4jCypher(graph);
  }

  /** Connects, and makes the store or brings it up to date. */
  static async open(settings: Neo4jSettings, mayMigrate: boolean): Promise<Neo4jStore> {
    const graph = new Graph(settings);
    try {
      return new Neo4jStore(graph, await migrate(graph, mayMigrate));
    } catch (error) {
      await graph.close();
      throw error;
    }
  }

  async #property<Value>(key: Setting | 'epoch'): Promise<Value | undefined> {
    return (await this.#graph.column<Value | null>(`MATCH ${STORE} RETURN store[$key]`, { key }))[0] ?? undefined;
  }

  async epoch(): Promise<number> {
    const epoch = await this.#property<number>('epoch');
    if (epoch === undefined) throw new Error('The Store node has been deleted from the database');
    return epoch;
  }

  change(entry: AdminEntry, writes: readonly Write[]): Promise<boolean> {
    return applyChange(this.#graph, this.catalog, entry, writes);
  }

  async adminLog({ limit, cursor, name }: AdminLogQuery): Promise<Page<AdminEntry>> {
    const rows = await this.#graph.column<Omit<AdminEntry, 'actor' | 'detail'> & { actor: string; detail: string }>(
      `MATCH (entry:AdminEntry ${pattern({ name })}) WHERE entry.seq < $below
       RETURN entry {.seq, .at, .actor, .action, .name, .detail} ORDER BY entry.seq DESC LIMIT $limit`,
      { name, below: int(positionRange({ cursor }).to), limit: int(limit + 1) },
    );
    const entries = rows.map((row) => ({ ...row, actor: JSON.parse(row.actor), detail: JSON.parse(row.detail) }));
    return toPage(entries, limit, ({ seq }) => String(seq));
  }

  storedQueries(): Promise<StoredQuery[]> {
    return this.#graph.column('MATCH (query:GovernanceQuery) RETURN query ORDER BY query.name');
  }

  setting(key: Setting): Promise<string | undefined> {
    return this.#property(key);
  }

  async putSetting(key: Setting, value: string | null): Promise<void> {
    await this.#graph.query(`MATCH ${STORE} SET store += $setting`, { setting: { [key]: value } });
  }

  async close(): Promise<void> {
    await this.#appends.idle();
    await this.#graph.close();
  }
}
