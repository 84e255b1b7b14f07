import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import type { RunSummary } from '../../protocol/runs/runs.ts';
import type { RunRow } from '../../store/store.ts';
import { type Caller, can, demandCatalog } from '../access/caller.ts';
import type { Dependencies } from '../dependencies.ts';
import { longPoll } from './long-poll.ts';
import { toSummary } from './queries.ts';

export type ServerEvent =
  | { event: 'run'; data: RunSummary & { version: number } }
  /** The catalog, or access, has changed. */
  | { event: 'catalog'; data: { epoch: number } }
  /** First, and then whenever all is quiet, so that proxies keep the stream. */
  | { event: 'ping'; data: Record<string, never> };

const MOST_RUNS_AT_ONCE = 500;
const QUIET_SECONDS = 15;
/** Changes are gathered for this long, so that a busy server is not asked after each one. */
const GATHER_MS = 100;

const maySee = (caller: Caller, row: RunRow): boolean =>
  can(caller, 'read', 'review') ||
  (can(caller, 'run') && row.started_by.id === caller.actor.id) ||
  (row.delegated && can(caller, 'work'));

export class Events {
  readonly #deps: Dependencies;

  constructor(deps: Dependencies) {
    this.#deps = deps;
  }

  /**
   * What changes from now on, through any server. It ends where more has changed than is worth telling
   * run by run: a listener then reconnects and reads afresh, as after any other break.
   */
  async subscribe(caller: Caller, signal: AbortSignal): Promise<AsyncGenerator<ServerEvent>> {
    demandCatalog(caller);
    return this.#follow(caller, (await this.#deps.store.runs.changedSince(undefined, 0)).mark, signal);
  }

  async *#follow(first: Caller, start: number, signal: AbortSignal): AsyncGenerator<ServerEvent> {
    const { store, directory, live } = this.#deps;
    const told = new LRUCache<string, number>({ max: MOST_RUNS_AT_ONCE * 4 });
    let [mark, epoch] = [start, first.epoch];

    const look = async (): Promise<ServerEvent[] | 'flooded'> => {
      const caller = await directory.identify(first.credential);
      const changed = await store.runs.changedSince(mark, MOST_RUNS_AT_ONCE);
      if (changed.rows.length > MOST_RUNS_AT_ONCE) return 'flooded';
      const news = changed.rows.filter((row) => maySee(caller, row) && told.get(row.run_id) !== row.version);
      for (const row of news) told.set(row.run_id, row.version);
      const events = news.map(
        (row): ServerEvent => ({ event: 'run', data: { ...toSummary(row), version: row.version } }),
      );
      if (caller.epoch !== epoch) events.push({ event: 'catalog', data: { epoch: caller.epoch } });
      [mark, epoch] = [changed.mark, caller.epoch];
      return events;
    };

    for (let events: Awaited<ReturnType<typeof look>> = []; events !== 'flooded' && !signal.aborted; ) {
      yield* events.length > 0 ? events : [{ event: 'ping', data: {} } as const];
      await sleep(GATHER_MS);
      events = await longPoll(live, {
        seconds: QUIET_SECONDS,
        signal,
        look,
        found: (seen) => seen.length > 0,
        wakesOn: (row) => maySee(first, row),
      });
    }
  }
}
