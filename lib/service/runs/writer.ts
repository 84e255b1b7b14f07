import { EventEmitter } from 'node:events';
import { expandLog } from '../../engine/log/expand.ts';
import type { Transition } from '../../engine/log/recorder.ts';
import { isOver } from '../../engine/run.ts';
import type { Procedure } from '../../format/procedure.ts';
import type { Append, RunRow, Store } from '../../store/store.ts';
import { type Clock, isoTime } from '../clock.ts';
import { ifSmall, NO_TALLY, readTally, tallyAfter } from '../governance/tally.ts';
import type { LoadedRun, RunLoader } from './loader.ts';
import { Positions } from './positions.ts';
import { toRow } from './rows.ts';

/** A transition, and the run that it starts from: none, if it starts one. */
export interface RunChange {
  procedure: Procedure;
  before?: LoadedRun;
  transition: Transition;
}

/** Gives transitions to the store. */
export class RunWriter {
  /** Emits each row that this process commits. Other processes' commits are found by asking the store. */
  readonly commits = new EventEmitter<{ row: [RunRow] }>().setMaxListeners(0);
  readonly #store: Store;
  readonly #loader: RunLoader;
  readonly #clock: Clock;
  readonly #positions = new Positions();

  constructor(store: Store, loader: RunLoader, clock: Clock) {
    this.#store = store;
    this.#loader = loader;
    this.#clock = clock;
  }

  /** False if the store has moved on from what the change was based on. */
  async write(
    { procedure, before, transition }: RunChange,
    { epoch, receipt, performs }: Pick<Append, 'epoch' | 'receipt' | 'performs'>,
  ): Promise<boolean> {
    const { run, entries, sealed, due, obsolete } = transition;
    const position = before?.position ?? this.#positions.next(run.startedAt);
    const row = toRow(procedure, run, position);
    let earlier = before ? before.tally : NO_TALLY;
    if (isOver(run)) earlier ??= await readTally(this.#store, run.id, before?.run.version);
    const whole = earlier && tallyAfter(earlier, entries);
    const tally = whole && !isOver(run) ? ifSmall(whole) : whole;

    const landed = await this.#store.runs.append({
      epoch,
      row,
      previousHead: before?.run.head ?? null,
      sealed,
      expand: () => [...expandLog(procedure, entries, new Map(before?.run.state))],
      tally,
      receipt,
      due: due.map(({ seconds, ...work }) => ({ ...work, due_at: isoTime(this.#clock, seconds) })),
      obsolete,
      performs,
    });
    if (!landed) return false;
    this.#loader.remember({ procedure, run, position, tally });
    this.commits.emit('row', row);
    return true;
  }
}
