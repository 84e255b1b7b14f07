import { EventEmitter } from 'node:events';
import { LRUCache } from 'lru-cache';
import { type SealedEntry, unseal } from '../engine/chain.ts';
import type { Entry } from '../engine/events.ts';
import type { Transition } from '../engine/recorder.ts';
import { Refusal } from '../engine/refusal.ts';
import { applyEntry, copyRun, fold, isOver, LEASE_SECONDS, type Run } from '../engine/run.ts';
import type { Procedure } from '../format/procedure.ts';
import { quote } from '../format/wording.ts';
import { summaryOf } from '../protocol/run-record.ts';
import type { Receipt, RunRow, Store } from '../store/store.ts';
import { type Clock, timeOf } from './clock.ts';
import type { Procedures } from './procedures.ts';

export interface LoadedRun {
  procedure: Procedure;
  run: Run;
  /** Roughly the memory that its state takes. */
  size: number;
}

const CACHE_BYTES = 64 * 1024 * 1024;
const RUN_OVERHEAD_BYTES = 1_000;

const sizeOf = (log: readonly SealedEntry[]): number => log.reduce((sum, { payload }) => sum + payload.length, 0);

/** Folded runs, kept between calls so that a step costs the same however long the log. */
export class LiveRuns {
  /** Emits each row that this process commits. Other processes' commits are found by asking the store. */
  readonly commits = new EventEmitter<{ row: [RunRow] }>().setMaxListeners(0);
  readonly #store: Store;
  readonly #procedures: Procedures;
  readonly #clock: Clock;
  readonly #cache = new LRUCache<string, LoadedRun>({
    max: 20_000,
    maxSize: CACHE_BYTES,
    // A long log is mostly copies of what steps read, which the state holds once.
    sizeCalculation: ({ size }) => Math.min(size + RUN_OVERHEAD_BYTES, CACHE_BYTES / 4),
  });

  constructor(store: Store, procedures: Procedures, clock: Clock) {
    this.#store = store;
    this.#procedures = procedures;
    this.#clock = clock;
  }

  /** The run as this process last saw it, which another may have moved on since. */
  cached(id: string): LoadedRun | undefined {
    return this.#cache.get(id);
  }

  async current(id: string): Promise<LoadedRun> {
    const row = await this.#row(id);
    const known = this.#cache.get(id);
    if (!known) return this.#remember((await this.#fold(row, row.version)).loaded);
    if (known.run.version >= row.version) return known;

    const missed = await this.#store.runs.log(id, known.run.version, row.version);
    const run = copyRun(known.run);
    for (const entry of missed) applyEntry(known.procedure, run, unseal(entry));
    return this.#remember({ procedure: known.procedure, run, size: known.size + sizeOf(missed) });
  }

  /** The run as it stood at `version`, or now, with its log up to there. */
  async withLog(id: string, version?: number): Promise<{ loaded: LoadedRun; log: Entry[] }> {
    const row = await this.#row(id);
    return this.#fold(row, version ?? row.version);
  }

  async #row(id: string): Promise<RunRow> {
    const row = await this.#store.runs.row(id);
    if (!row) throw new Refusal('not_found', `There is no run ${quote(id)}.`);
    return row;
  }

  async #fold({ run_id: id, name, revision }: RunRow, version: number): Promise<{ loaded: LoadedRun; log: Entry[] }> {
    const [procedure, sealed] = await Promise.all([
      this.#procedures.get({ name, revision }),
      this.#store.runs.log(id, 0, version),
    ]);
    const log = sealed.map(unseal);
    return { loaded: { procedure, run: fold(procedure, { id, name, revision }, log), size: sizeOf(sealed) }, log };
  }

  #remember(loaded: LoadedRun): LoadedRun {
    if (isOver(loaded.run)) this.#cache.delete(loaded.run.id);
    else this.#cache.set(loaded.run.id, loaded);
    return loaded;
  }

  /** False if the store has moved on from what the transition was based on. */
  async commit(
    base: Omit<LoadedRun, 'run'>,
    { run, sealed }: Transition,
    epoch: number,
    receipt?: Receipt,
  ): Promise<boolean> {
    const lease_expires = run.phase.kind === 'claimed' ? timeOf(this.#clock, LEASE_SECONDS) : null;
    const row = Object.assign(summaryOf(base.procedure, run), {
      version: run.version,
      worker: run.worker,
      lease_expires,
    });
    if (!(await this.#store.runs.append({ epoch, row, sealed, receipt }))) return false;
    this.#remember({ procedure: base.procedure, run, size: base.size + sizeOf(sealed) });
    this.commits.emit('row', row);
    return true;
  }
}
