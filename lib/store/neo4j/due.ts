import type { DueRecord, OverdueReport } from '../../protocol/runs/due-work.ts';
import type { DueKey, DueStore } from '../store.ts';
import { type Graph, int } from './graph.ts';
import { dueId, LOCK_RUN } from './run-nodes.ts';

const RECORD = 'work {.run_id, .kind, .version, .due_at, .attempts, .error, .retry_at}';
const IS_FREE = 'work.due_at <= datetime($now) AND coalesce(work.retry_at <= datetime($now), true)';

/** Due work changes only under its run's lock, as an append changes it. */
const LOCKED = `
  OPTIONAL MATCH (run:Run {id: $run_id}) ${LOCK_RUN}
  WITH run MATCH (work:DueWork {id: $id})`;

const keyParameters = (key: DueKey) => ({ run_id: key.run_id, id: dueId(key) });

export class Neo4jDue implements DueStore {
  readonly #graph: Graph;

  constructor(graph: Graph) {
    this.#graph = graph;
  }

  take(now: string, retryAt: string, limit: number): Promise<DueRecord[]> {
    return this.#graph.column(
      `MATCH (work:DueWork) WHERE ${IS_FREE}
       WITH work ORDER BY work.due_at LIMIT $limit
       WITH work.run_id AS run_id, work.id AS id ORDER BY run_id
       MATCH (run:Run {id: run_id}) ${LOCK_RUN}
       WITH collect(id) AS ids
       MATCH (work:DueWork) WHERE work.id IN ids AND ${IS_FREE}
       SET work.attempts = work.attempts + 1, work.retry_at = datetime($retryAt)
       WITH work ORDER BY work.due_at RETURN ${RECORD}`,
      { now, retryAt, limit: int(limit) },
    );
  }

  async release(taken: DueRecord, retryAt: string, error: string | null): Promise<void> {
    await this.#graph.query(
      `${LOCKED} WHERE work.due_at = datetime($dueAt) SET work.retry_at = datetime($retryAt), work.error = $error`,
      { ...keyParameters(taken), dueAt: taken.due_at, retryAt, error },
    );
  }

  async postpone(key: DueKey, dueAt: string): Promise<boolean> {
    const found = await this.#graph.query(
      `${LOCKED} SET work.due_at = datetime($dueAt), work.attempts = 0 REMOVE work.error, work.retry_at RETURN true`,
      { ...keyParameters(key), dueAt },
    );
    return found.length > 0;
  }

  async remove(key: DueKey): Promise<void> {
    await this.#graph.query(`${LOCKED} DELETE work`, keyParameters(key));
  }

  async overdue(time: string, limit: number): Promise<OverdueReport> {
    const match = 'MATCH (work:DueWork) WHERE work.due_at <= datetime($time)';
    const [report] = await this.#graph.query<OverdueReport>(
      `${match} WITH count(work) AS overdue, count(work.error) AS failing
       RETURN overdue, failing, COLLECT { ${match} WITH work ORDER BY work.due_at LIMIT $limit RETURN ${RECORD} } AS items`,
      { time, limit: int(limit) },
    );
    return report as OverdueReport;
  }
}
