import { needsOf } from '../engine/outcome.ts';
import type { Job, PollRequest, Worker } from '../protocol/runs.ts';
import type { RunRow } from '../store/store.ts';
import { type Caller, can, demand } from './caller.ts';
import { timeOf } from './clock.ts';
import { longPoll } from './long-poll.ts';
import type { RunParts } from './parts.ts';
import { demandRuns } from './run-access.ts';

/** A worker that has not polled for this long has lost its runs to the others. */
export const WORKER_ALIVE_SECONDS = 30;
const JOBS_PER_POLL = 32;

/** A worker names itself, so its name is kept under its principal's, where no other can take it. */
export const workerId = ({ actor }: Caller, name: string): string => `${actor.id}/${name}`;

export class Workers {
  readonly #parts: RunParts;

  constructor(parts: RunParts) {
    this.#parts = parts;
  }

  /** Marks the worker as alive, and gives the runs that it may try to claim. */
  async poll(
    caller: Caller,
    { worker: name, host, all, skip, wait }: PollRequest,
    signal: AbortSignal,
  ): Promise<Job[]> {
    const { store, directory, procedures, live, clock } = this.#parts;
    const worker = workerId(caller, name);
    const starter = all ? undefined : caller.actor.id;
    const look = async (): Promise<RunRow[]> => {
      await directory.identify(caller.credential);
      return store.workers.queue({
        worker,
        starter,
        skip,
        aliveSince: timeOf(clock, -WORKER_ALIVE_SECONDS),
        limit: JOBS_PER_POLL,
      });
    };

    if (all) demand(caller, 'work');
    else demand(caller, 'run', 'work');
    await store.workers.put({ id: worker, host, actor: caller.actor, all, seen_at: timeOf(clock) });
    const rows = await longPoll(live, {
      seconds: wait,
      signal,
      look,
      found: (queue) => queue.length > 0,
      wakesOn: (row) => row.delegated && row.awaiting === 'claim',
    });
    return Promise.all(
      rows.map(async ({ run_id, name, revision }) => {
        const { definition } = await procedures.get({ name, revision });
        return { run_id, name, revision, requires: needsOf(definition.requires) };
      }),
    );
  }

  /** A worker that stops hands its runs to the others at once. */
  async leave(caller: Caller, name: string): Promise<void> {
    demand(caller, 'run', 'work');
    await this.#parts.store.workers.remove(workerId(caller, name));
  }

  /** The live workers; for a caller who sees only their own runs, those that would take them. */
  async list(caller: Caller): Promise<Worker[]> {
    demandRuns(caller);
    const alive = await this.#parts.store.workers.seenSince(timeOf(this.#parts.clock, -WORKER_ALIVE_SECONDS));
    return alive.filter(({ all, actor }) => all || actor.id === caller.actor.id || can(caller, 'read', 'review'));
  }
}
