import { LRUCache } from 'lru-cache';
import { fold } from '../../engine/log/fold.ts';
import { Refusal } from '../../engine/refusal.ts';
import { isOver, type Run } from '../../engine/run.ts';
import type { Procedure } from '../../format/procedure.ts';
import { quote } from '../../format/wording.ts';
import type { RunRow, Store } from '../../store/store.ts';
import type { Procedures } from '../catalog/procedures.ts';
import { ifSmall, NO_TALLY, type RunningTally, tallyAfter } from '../governance/tally.ts';
import { logBatches } from './logs.ts';

export interface LoadedRun {
  procedure: Procedure;
  run: Run;
  position: number;
  /** Null once it is too large to carry from step to step. */
  tally: RunningTally | null;
}

const CACHE_BYTES = 64 * 1024 * 1024;
const RUN_OVERHEAD_BYTES = 3_000;

/** Folds runs from their logs, and keeps the live ones, so that a step costs the same however long the log. */
export class RunLoader {
  readonly #store: Store;
  readonly #procedures: Procedures;
  readonly #cache = new LRUCache<string, LoadedRun>({
    maxSize: CACHE_BYTES,
    // A long log is mostly values that later ones have replaced.
    sizeCalculation: ({ run }) => Math.min(run.logLength + RUN_OVERHEAD_BYTES, CACHE_BYTES / 4),
  });

  constructor(store: Store, procedures: Procedures) {
    this.#store = store;
    this.#procedures = procedures;
  }

  /** The run as this process last saw it, which another may have moved on since. */
  cached(id: string): LoadedRun | undefined {
    return this.#cache.get(id);
  }

  remember(loaded: LoadedRun): LoadedRun {
    if (isOver(loaded.run)) this.#cache.delete(loaded.run.id);
    else this.#cache.set(loaded.run.id, loaded);
    return loaded;
  }

  /** The run as the store has it. What is cached is used only if the store's log holds its head: a restored one may not. */
  async current(id: string): Promise<LoadedRun> {
    const cached = this.#cache.get(id);
    const row = await this.#row(id);
    if (cached?.run.head === row.head) return cached;
    const isBehind = cached && cached.run.version < row.version && (await this.#holds(cached.run));
    return this.remember(await this.#fold(row, row.version, isBehind ? cached : undefined));
  }

  /** The run as it stood at `version`. */
  async at(id: string, version: number): Promise<LoadedRun> {
    return this.#fold(await this.#row(id), version);
  }

  async #holds({ id, version, head }: Run): Promise<boolean> {
    return (await this.#store.runs.log(id, version - 1, version))[0]?.hash === head;
  }

  async #row(id: string): Promise<RunRow> {
    const row = await this.#store.runs.row(id);
    if (!row) throw new Refusal('not_found', `There is no run ${quote(id)}.`);
    return row;
  }

  async #fold({ run_id: id, name, revision, position }: RunRow, version: number, from?: LoadedRun): Promise<LoadedRun> {
    const procedure = await this.#procedures.get({ name, revision });
    let loaded = from;
    for await (const batch of logBatches(this.#store, id, from?.run.version ?? 0, version)) {
      const { run, entries } = fold(procedure, loaded?.run ?? { id, name, revision }, batch);
      const tally = loaded ? loaded.tally : NO_TALLY;
      loaded = { procedure, run, position, tally: tally && ifSmall(tallyAfter(tally, entries)) };
    }
    if (!loaded) throw new Error(`The store has run ${id}, and none of its log`);
    return loaded;
  }
}
