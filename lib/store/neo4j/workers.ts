import type { Worker } from '../../protocol/runs/runs.ts';
import type { QueueFilter, RunRow, WorkerStore } from '../store.ts';
import { type Graph, int } from './graph.ts';
import { findRuns } from './runs.ts';

const offered = (standing: string, condition: string): string => `
  MATCH (run:Run {standing: '${standing}', delegated: true}) USING INDEX run:Run(standing, position)
  WHERE run.position >= 0 AND (${condition})
    AND ($starter IS NULL OR run.starter_id = $starter)
    AND NOT run.name + '@' + run.revision IN $skip AND NOT run.id + '@' + run.version IN $skip
  WITH run ORDER BY run.standing, run.position LIMIT $limit`;

/** Only scripts leave files behind them, so only scripts stay with one worker. */
const SCRIPTS = offered(
  'running',
  `run.awaiting = 'claim' AND NOT EXISTS {
     MATCH (other:Worker {id: run.worker}) WHERE other.id <> $worker AND other.seen_at >= datetime($aliveSince)
   }`,
);
const PAUSES = offered(
  'paused',
  "(run.awaiting = 'decision' AND $decides) OR (run.awaiting = 'client_task' AND run.step IN $tasks)",
);

export class Neo4jWorkers implements WorkerStore {
  readonly #graph: Graph;

  constructor(graph: Graph) {
    this.#graph = graph;
  }

  async put(worker: Worker): Promise<void> {
    await this.#graph.query(
      'MERGE (w:Worker {id: $worker.id}) SET w += $worker, w.seen_at = datetime($worker.seen_at)',
      {
        worker: { ...worker, actor: JSON.stringify(worker.actor) },
      },
    );
  }

  async remove(id: string): Promise<void> {
    await this.#graph.query('MATCH (w:Worker {id: $id}) DELETE w', { id });
  }

  async seenSince(time: string): Promise<Worker[]> {
    const workers = await this.#graph.column<Omit<Worker, 'actor'> & { actor: string }>(
      'MATCH (w:Worker) WHERE w.seen_at >= datetime($time) RETURN w ORDER BY w.id',
      { time },
    );
    return workers.map((worker) => ({ ...worker, actor: JSON.parse(worker.actor) }));
  }

  async forgetUnseenSince(time: string): Promise<void> {
    await this.#graph.query('MATCH (w:Worker) WHERE w.seen_at < datetime($time) DELETE w', { time });
  }

  async queue({ starter, decides = false, tasks = [], limit, ...rest }: QueueFilter): Promise<RunRow[]> {
    const parameters = { ...rest, starter: starter ?? null, decides, tasks, limit: int(limit) };
    const matches = decides || tasks.length > 0 ? [SCRIPTS, PAUSES] : [SCRIPTS];
    const rows = await Promise.all(matches.map((match) => findRuns(this.#graph, match, parameters)));
    return rows
      .flat()
      .sort((a, b) => a.position - b.position)
      .slice(0, limit);
  }
}
