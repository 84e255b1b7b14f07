import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal } from '../../engine/refusal.ts';
import { authorize, isAllowed } from '../../protocol/access/authorize.ts';
import type { RunRow } from '../../store/store.ts';
import type { Caller } from '../access/caller.ts';
import { SERVER } from '../access/identities.ts';
import type { Dependencies } from '../dependencies.ts';
import { Listener, type ServerEvent } from './listener.ts';
import { longPoll } from './long-poll.ts';
import { toSummary } from './rows.ts';

const MOST_RUNS_AT_ONCE = 500;
const QUIET_SECONDS = 15;
/** Changes are gathered for this long, so that a busy server is not asked after each one. */
const GATHER_MS = 100;

const PING: ServerEvent = { event: 'ping', data: '{}' };

const runEvent = (row: RunRow): ServerEvent => ({
  event: 'run',
  data: JSON.stringify({ ...toSummary(row), version: row.version }),
});

/** Follows the store's changes once for all listeners, and only while there are any. */
export class Events {
  readonly #deps: Dependencies;
  /** Each with its caller, as last identified. */
  readonly #listeners = new Map<Listener, Caller>();
  #feed: { started: Promise<unknown>; stop: AbortController } | undefined;

  constructor(deps: Dependencies) {
    this.#deps = deps;
  }

  /**
   * What changes from now on, through any server. It ends where more has changed than is worth telling run by run, or
   * than the listener has read: that then reconnects and reads afresh, as after any other break.
   */
  async subscribe(caller: Caller, signal: AbortSignal): Promise<AsyncIterable<ServerEvent[]>> {
    authorize(caller, 'catalog.read');
    const listener = new Listener(() => this.#remove(listener));
    this.#listeners.set(listener, caller);
    this.#feed ??= this.#start();
    await this.#feed.started;
    listener.send([PING]);
    listener.endOn(signal);
    return listener;
  }

  #remove(listener: Listener): void {
    if (!this.#listeners.delete(listener) || this.#listeners.size > 0) return;
    this.#feed?.stop.abort();
    this.#feed = undefined;
  }

  #start(): { started: Promise<unknown>; stop: AbortController } {
    const stop = new AbortController();
    const started = this.#deps.store.runs.changedSince(undefined, 0);
    started
      .then(({ mark }) => this.#follow(mark, stop.signal))
      // A listener's next try gets the refusal, with its status.
      .catch((error) => stop.signal.aborted || this.#deps.health.report(error, 'Following changes'))
      .finally(() => {
        if (!stop.signal.aborted) for (const listener of this.#listeners.keys()) listener.end();
      });
    return { started, stop };
  }

  async #follow(start: number, signal: AbortSignal): Promise<void> {
    const { store, directory, writer } = this.#deps;
    let mark = start;
    const look = async (): Promise<{ rows: RunRow[]; epoch: number }> => {
      const changed = await store.runs.changedSince(mark, MOST_RUNS_AT_ONCE);
      mark = changed.mark;
      // Read after the rows, so that nobody is told of a change that came after their access ended.
      return { rows: changed.rows, epoch: (await directory.identify(SERVER)).epoch };
    };
    let pinged = performance.now();
    for (;;) {
      await sleep(GATHER_MS, undefined, { signal });
      const { rows } = await longPoll(writer, {
        seconds: QUIET_SECONDS,
        signal,
        look,
        found: ({ rows, epoch }) =>
          rows.length > 0 || this.#listeners.values().some((caller) => caller.epoch !== epoch),
        wakesOn: () => true,
      });
      if (signal.aborted || rows.length > MOST_RUNS_AT_ONCE) return;
      // Proxies close a stream that is silent.
      const isPingDue = performance.now() - pinged >= QUIET_SECONDS * 1000;
      if (isPingDue) pinged = performance.now();
      await this.#tell(rows, isPingDue);
    }
  }

  async #tell(rows: readonly RunRow[], isPingDue: boolean): Promise<void> {
    const changes = rows.map((row) => ({ row, event: runEvent(row) }));
    for (const [listener, known] of [...this.#listeners]) {
      try {
        const caller = await this.#deps.directory.identifyFromCache(known.credential);
        authorize(caller, 'catalog.read');
        if (this.#listeners.has(listener)) this.#listeners.set(listener, caller);
        const events = changes.filter(({ row }) => isAllowed(caller, 'run.read', row)).map(({ event }) => event);
        if (caller.epoch !== known.epoch)
          events.push({ event: 'catalog', data: JSON.stringify({ epoch: caller.epoch }) });
        if (events.length > 0 || isPingDue) listener.send(events.length > 0 ? events : [PING]);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        listener.end();
      }
    }
  }
}
