import { commandFor } from '../../engine/due-work.ts';
import { advance } from '../../engine/engine.ts';
import { Refusal } from '../../engine/refusal.ts';
import { engineContext } from '../../host/context.ts';
import { authorize } from '../../protocol/access/authorize.ts';
import type { DueRecord, OverdueReport } from '../../protocol/runs/due-work.ts';
import type { Caller } from '../access/caller.ts';
import { SERVER } from '../access/identities.ts';
import { isoTime } from '../clock.ts';
import type { Dependencies } from '../dependencies.ts';

const AT_ONCE = 100;
/** Work that a server took and never finished goes to another after this long. */
const HOLD_SECONDS = 15;
const LONGEST_BACKOFF_SECONDS = 300;
/** A server looks for due work every second, so by then it should have been done. */
const OVERDUE_SECONDS = 5;

/** Does runs' due work, at least once. Any number of servers may do so at the same time. */
export class Dispatcher {
  readonly #deps: Dependencies;

  constructor(deps: Dependencies) {
    this.#deps = deps;
  }

  /** Does all that is due now. */
  async dispatch(signal?: AbortSignal): Promise<void> {
    const { store, directory, clock } = this.#deps;
    let taken: DueRecord[];
    do {
      const server = await directory.identify(SERVER);
      taken = await store.due.take(isoTime(clock), isoTime(clock, HOLD_SECONDS), AT_ONCE);
      await Promise.all(taken.map((work) => this.#perform(server, work).catch((error) => this.#fail(work, error))));
    } while (taken.length === AT_ONCE && !signal?.aborted);
  }

  async #perform({ actor, epoch }: Caller, work: DueRecord): Promise<void> {
    const { store, loader, writer, clock } = this.#deps;
    const before = await loader.current(work.run_id);
    const { procedure, run } = before;
    const command = commandFor(run, work);
    if (!command) return store.due.remove(work);
    const transition = advance(procedure, run, command, engineContext(actor, isoTime(clock)));
    const landed = await writer.write({ procedure, before, transition }, { epoch, performs: work });
    if (!landed) await store.due.release(work, isoTime(clock), null);
  }

  /** Work that keeps failing is tried less and less often, and holds up no other. */
  async #fail(work: DueRecord, error: unknown): Promise<void> {
    const { store, health, clock } = this.#deps;
    health.report(error, `The due work "${work.kind}" of run ${work.run_id}`);
    const seconds = Math.min(2 ** work.attempts, LONGEST_BACKOFF_SECONDS);
    const why =
      error instanceof Refusal ? error.message : 'The server failed. Its log says why, under the id of the run.';
    await store.due.release(work, isoTime(clock, seconds), why);
  }

  async overdue(caller: Caller, limit: number): Promise<OverdueReport> {
    authorize(caller, 'monitoring.read');
    return this.#deps.store.due.overdue(isoTime(this.#deps.clock, -OVERDUE_SECONDS), limit);
  }
}
