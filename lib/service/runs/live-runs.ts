import { EventEmitter } from 'node:events';
import { LRUCache } from 'lru-cache';
import { unseal } from '../../engine/log/chain.ts';
import type { Entry } from '../../engine/log/events.ts';
import type { Transition } from '../../engine/log/recorder.ts';
import { payloadLength } from '../../engine/log/size.ts';
import { Refusal } from '../../engine/refusal.ts';
import { applyEntry, copyRun, fold, isOver, LEASE_SECONDS, type Run } from '../../engine/run.ts';
import type { Procedure } from '../../format/procedure.ts';
import { quote } from '../../format/wording.ts';
import { summarizeRun } from '../../protocol/runs/record.ts';
import type { Receipt, RunRow, Store } from '../../store/store.ts';
import type { Procedures } from '../catalog/procedures.ts';
import { type Clock, isoTime } from '../clock.ts';
import { carried, NO_TALLY, type RunningTally, readTally, tallyAfter } from '../governance/tally.ts';
import { Positions } from './positions.ts';

export interface LoadedRun {
  procedure: Procedure;
  run: Run;
  position: number;
  /** Null once it is too large to carry from step to step. */
  tally: RunningTally | null;
  /** Of its log's payloads, and so at least that of its state. */
  size: number;
}

/** What a transition starts from. A new run has no position yet. */
export type Base = Pick<LoadedRun, 'procedure' | 'tally' | 'size'> & { position?: number };

export const newBase = (procedure: Procedure): Base => ({ procedure, tally: NO_TALLY, size: 0 });

const CACHE_BYTES = 64 * 1024 * 1024;
const RUN_OVERHEAD_BYTES = 3_000;

/** Folded runs, kept between calls so that a step costs the same however long the log. */
export class LiveRuns {
  /** Emits each row that this process commits. Other processes' commits are found by asking the store. */
  readonly commits = new EventEmitter<{ row: [RunRow] }>().setMaxListeners(0);
  readonly #store: Store;
  readonly #procedures: Procedures;
  readonly #clock: Clock;
  readonly #positions = new Positions();
  readonly #cache = new LRUCache<string, LoadedRun>({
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
    const [run, entries] = [copyRun(known.run), missed.map(unseal)];
    for (const entry of entries) applyEntry(known.procedure, run, entry);
    const tally = known.tally && carried(tallyAfter(known.tally, entries));
    return this.#remember({ ...known, run, tally, size: known.size + payloadLength(missed) });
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

  async #fold(
    { run_id: id, name, revision, position }: RunRow,
    version: number,
  ): Promise<{ loaded: LoadedRun; log: Entry[] }> {
    const [procedure, sealed] = await Promise.all([
      this.#procedures.get({ name, revision }),
      this.#store.runs.log(id, 0, version),
    ]);
    const log = sealed.map(unseal);
    const run = fold(procedure, { id, name, revision }, log);
    return {
      loaded: { procedure, run, position, tally: carried(tallyAfter(NO_TALLY, log)), size: payloadLength(sealed) },
      log,
    };
  }

  #remember(loaded: LoadedRun): LoadedRun {
    if (isOver(loaded.run)) this.#cache.delete(loaded.run.id);
    else this.#cache.set(loaded.run.id, loaded);
    return loaded;
  }

  /** False if the store has moved on from what the transition was based on. */
  async commit(base: Base, { run, entries, sealed }: Transition, epoch: number, receipt?: Receipt): Promise<boolean> {
    const { procedure, position = this.#positions.next(run.startedAt) } = base;
    const lease_expires = run.phase.kind === 'claimed' ? isoTime(this.#clock, LEASE_SECONDS) : null;
    const row = Object.assign(summarizeRun(procedure, run), {
      position,
      version: run.version,
      worker: run.worker,
      lease_expires,
    });
    const before =
      base.tally ?? (isOver(run) ? await readTally(this.#store, run.id, run.version - entries.length) : null);
    const tally = before && tallyAfter(before, entries);
    if (
      !(await this.#store.runs.append({
        epoch,
        row,
        sealed,
        entries,
        tally: tally && !isOver(run) ? carried(tally) : tally,
        receipt,
      }))
    )
      return false;
    this.#remember({
      procedure,
      run,
      position,
      tally: tally && carried(tally),
      size: base.size + payloadLength(sealed),
    });
    this.commits.emit('row', row);
    return true;
  }
}
