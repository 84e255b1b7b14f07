import { sizeOf } from '../../engine/log-size.ts';
import { Refusal } from '../../engine/refusal.ts';
import type { Append } from '../store.ts';
import { type Graph, isDuplicate, LONG_SECONDS } from './graph.ts';
import { appendParameter, receiptId } from './run-nodes.ts';

interface Pending {
  append: Append;
  resolve(landed: boolean): void;
  reject(error: unknown): void;
}

const MOST_CALLS = 500;
const MOST_BYTES = 8 * 1024 * 1024;
const LARGE_BYTES = 1024 * 1024;

/**
 * Neo4j reads only what is committed, so a run's version is read after the SET that takes its lock.
 * Calls come in order of run id, so that two servers never wait on each other's runs.
 */
const APPEND = `
  MATCH (store:Store {id: 'aip'})
  UNWIND $calls AS call
  WITH call WHERE call.epoch = store.epoch AND NOT EXISTS { MATCH (:Receipt {id: call.receipts[0].id}) }
  CALL (call) {
    WITH call WHERE call.from = 0
    MATCH (skill:Skill {id: call.skill})
    CREATE (run:Run)-[:OF_SKILL]->(skill)
    SET run = call.created, run.started_at = datetime(call.started_at), run.touched = timestamp()
    RETURN run, null AS last_seq
    UNION ALL
    WITH call WHERE call.from > 0
    MATCH (run:Run {id: call.id})
    SET run.touched = timestamp()
    WITH call, run WHERE run.version = call.from
    RETURN run, run.last_step_seq AS last_seq
  }
  SET run += call.run, run.updated_at = datetime(call.updated_at), run.lease_expires = datetime(call.lease_expires)
  FOREACH (each IN call.receipts | CREATE (receipt:Receipt) SET receipt = each, receipt.created_at = datetime(each.created_at))
  FOREACH (each IN call.others | CREATE (run)-[:LOGGED]->(entry:Entry) SET entry = each.node, entry.at = datetime(each.at))
  WITH call, run, last_seq
  CALL (call, run, last_seq) {
    OPTIONAL MATCH (previous:Entry {run: run.position, seq: last_seq})
    UNWIND call.steps AS each
    MATCH (step:Step {key: each.key})
    CREATE (run)-[:STEP_RUN]->(stepRun:Entry:StepRun)-[:OF_STEP]->(step)
    SET stepRun = each.node, stepRun.at = datetime(each.at)
    WITH previous, each, stepRun
    CALL (each, stepRun) {
      UNWIND each.answers AS given
      MATCH (question:Question {key: given.key})
      CREATE (stepRun)-[:ANSWERED]->(answer:Answer)-[:OF_QUESTION]->(question) SET answer = given.node
    }
    WITH previous, collect(stepRun) AS added
    WITH CASE WHEN previous IS NULL THEN added ELSE [previous] + added END AS trail
    UNWIND range(1, size(trail) - 1) AS index
    WITH trail[index - 1] AS earlier, trail[index] AS later
    CREATE (earlier)-[:FOLLOWED_BY]->(later)
  }
  RETURN call.id`;

const weightOf = ({ sealed }: Append): number => sizeOf(sealed) + sealed.length * 500;

/** While one transaction is on its way, the calls that arrive gather for the next. */
export class AppendQueue {
  readonly #graph: Graph;
  #pending: Pending[] = [];
  #draining: Promise<void> | undefined;

  constructor(graph: Graph) {
    this.#graph = graph;
  }

  add(append: Append): Promise<boolean> {
    return new Promise((resolve, reject) => {
      this.#pending.push({ append, resolve, reject });
      this.#draining ??= this.#drain();
    });
  }

  async idle(): Promise<void> {
    await this.#draining;
  }

  async #drain(): Promise<void> {
    await new Promise(setImmediate);
    while (this.#pending.length > 0) await this.#commit(this.#takeBatch());
    this.#draining = undefined;
  }

  /** Two calls for one run, or with one key, go in different batches, so that the second sees the first. */
  #takeBatch(): Pending[] {
    const [batch, later, taken] = [[] as Pending[], [] as Pending[], new Set<string>()];
    let bytes = 0;
    for (const pending of this.#pending) {
      const { row, receipt } = pending.append;
      const keys = receipt ? [row.run_id, receiptId(receipt.actor_id, receipt.key)] : [row.run_id];
      const fits = batch.length < MOST_CALLS && bytes < MOST_BYTES && !keys.some((key) => taken.has(key));
      (fits ? batch : later).push(pending);
      for (const key of keys) taken.add(key);
      if (fits) bytes += weightOf(pending.append);
    }
    this.#pending = later;
    return batch.sort((a, b) => (a.append.row.run_id < b.append.row.run_id ? -1 : 1));
  }

  async #commit(batch: readonly Pending[]): Promise<void> {
    try {
      const appends = batch.map(({ append }) => append);
      const seconds =
        appends.reduce((sum, append) => sum + weightOf(append), 0) > LARGE_BYTES ? LONG_SECONDS : undefined;
      const landed = new Set(
        await this.#graph.column<string>(APPEND, { calls: appends.map(appendParameter) }, seconds),
      );
      for (const { append, resolve } of batch) resolve(landed.has(append.row.run_id));
    } catch (error) {
      if (error instanceof Refusal && error.kind === 'unavailable') {
        // Those still waiting would each wait as long again, to hear the same.
        for (const { reject } of [...batch, ...this.#pending.splice(0)]) reject(error);
      } else if (batch.length > 1) {
        for (const one of batch) await this.#commit([one]);
      } else if (isDuplicate(error)) batch[0]?.resolve(false);
      else batch[0]?.reject(error);
    }
  }
}
