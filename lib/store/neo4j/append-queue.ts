import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Append } from '../store.ts';
import { StoreUnavailable } from '../unavailable.ts';
import { appendStatement, type Call } from './append-query.ts';
import { type Graph, isDuplicate, LONG_SECONDS } from './graph.ts';
import { receiptId } from './run-nodes.ts';

interface Pending {
  append: Call;
  bytes: number;
  resolve(landed: boolean): void;
  reject(error: unknown): void;
}

const MOST_AT_ONCE = 2;
const CALLS_WORTH_ANOTHER = 12;
const MOST_CALLS = 500;
const MOST_BYTES = 8 * 1024 * 1024;
const LARGE_BYTES = 1024 * 1024;

const estimateBytes = ({ sealed, entries }: Call): number => JSON.stringify(entries).length + sealed.length * 500;

const conflictKeys = ({ append: { row, receipt } }: Pending): string[] =>
  receipt ? [row.run_id, receiptId(receipt.actor_id, receipt.key)] : [row.run_id];

/**
 * While a transaction is on its way, the calls that arrive gather for the next. Under load there are two at once,
 * so that the driver encodes one while the database writes the other.
 */
export class AppendQueue {
  readonly #graph: Graph;
  readonly #underWay = new Map<readonly Pending[], Promise<void>>();
  #pending: Pending[] = [];
  #gathering: Promise<void> | undefined;

  constructor(graph: Graph) {
    this.#graph = graph;
  }

  add(given: Append): Promise<boolean> {
    return new Promise((resolve, reject) => {
      const append = { ...given, entries: given.expand() };
      this.#pending.push({ append, bytes: estimateBytes(append), resolve, reject });
      this.#gathering ??= nextTurn().then(() => {
        this.#gathering = undefined;
        this.#send();
      });
    });
  }

  async idle(): Promise<void> {
    while (this.#gathering || this.#underWay.size > 0) await Promise.all([this.#gathering, ...this.#underWay.values()]);
  }

  #send(): void {
    const busy = this.#underWay.size;
    if (busy >= MOST_AT_ONCE || (busy > 0 && this.#pending.length < CALLS_WORTH_ANOTHER)) return;
    const batch = this.#takeBatch();
    if (batch.length === 0) return;
    const sent = this.#commit(batch).then(() => {
      this.#underWay.delete(batch);
      this.#send();
    });
    this.#underWay.set(batch, sent);
  }

  /** Of two calls for one run, or with one key, the second waits until it can see the first. */
  #takeBatch(): Pending[] {
    const [batch, later] = [[] as Pending[], [] as Pending[]];
    const taken = new Set([...this.#underWay.keys()].flat().flatMap(conflictKeys));
    let bytes = 0;
    for (const pending of this.#pending) {
      const keys = conflictKeys(pending);
      const fits = batch.length < MOST_CALLS && bytes < MOST_BYTES && !keys.some((key) => taken.has(key));
      (fits ? batch : later).push(pending);
      for (const key of keys) taken.add(key);
      if (fits) bytes += pending.bytes;
    }
    this.#pending = later;
    return batch.sort((a, b) => (a.append.row.run_id < b.append.row.run_id ? -1 : 1));
  }

  async #commit(batch: readonly Pending[]): Promise<void> {
    try {
      const { cypher, parameters } = appendStatement(batch.map(({ append }) => append));
      const seconds = batch.reduce((sum, { bytes }) => sum + bytes, 0) > LARGE_BYTES ? LONG_SECONDS : undefined;
      const landed = new Set((await this.#graph.column<number[]>(cypher, parameters, seconds))[0]);
      for (const [place, { resolve }] of batch.entries()) resolve(landed.has(place));
    } catch (error) {
      if (error instanceof StoreUnavailable) {
        // Those still waiting would each wait as long again, to hear the same.
        for (const { reject } of [...batch, ...this.#pending.splice(0)]) reject(error);
      } else if (batch.length > 1) {
        for (const one of batch) await this.#commit([one]);
      } else if (isDuplicate(error)) batch[0]?.resolve(false);
      else batch[0]?.reject(error);
    }
  }
}
