import type { Worker } from '../../protocol/runs/runs.ts';
import type { WorkerStore } from '../store.ts';
import type { Graph } from './graph.ts';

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
}
