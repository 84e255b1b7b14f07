import { LRUCache } from 'lru-cache';
import { scriptNeeds } from '../../engine/outcome.ts';
import { revisionId } from '../../format/revision.ts';
import type { Job, PollRequest, Worker } from '../../protocol/runs/runs.ts';
import type { RunRow } from '../../store/store.ts';
import { type Caller, can, demand } from '../access/caller.ts';
import { demandRuns } from '../access/run-access.ts';
import { isoTime } from '../clock.ts';
import type { Dependencies } from '../dependencies.ts';
import { longPoll } from './long-poll.ts';

/** A worker that has not polled for this long has lost its runs to the others. */
const WORKER_ALIVE_SECONDS = 30;
const JOBS_PER_POLL = 32;
/** Few, so that one worker does not sit on pauses that another is free to answer. */
const PAUSES_PER_POLL = 4;
const OFFER_MS = 60_000;

/** A worker names itself, so its name is kept under its principal's, where no other can take it. */
export const workerId = ({ actor }: Caller, name: string): string => `${actor.id}/${name}`;

export class Workers {
  readonly #deps: Dependencies;
  /** The worker that each pause, as `run_id@version`, went to. Answers need no lease: this only saves model calls. */
  readonly #offers = new LRUCache<string, string>({ max: 2_000, ttl: OFFER_MS });

  constructor(deps: Dependencies) {
    this.#deps = deps;
  }

  /** Marks the worker as alive, and gives the runs whose script it may try to claim, or whose pause its models may answer. */
  async poll(
    caller: Caller,
    { worker: name, host, all, decides, tasks, skip, wait }: PollRequest,
    signal: AbortSignal,
  ): Promise<Job[]> {
    const { store, directory, procedures, live, clock } = this.#deps;
    const worker = workerId(caller, name);
    const starter = all ? undefined : caller.actor.id;
    const barred = new Set<string>();
    const look = async (): Promise<RunRow[]> => {
      await directory.identify(caller.credential);
      const taken = [...this.#offers].flatMap(([pause, holder]) => (holder === worker ? [] : [pause]));
      const queue = await store.workers.queue({
        worker,
        starter,
        decides,
        tasks,
        skip: [...skip, ...taken, ...barred],
        aliveSince: isoTime(clock, -WORKER_ALIVE_SECONDS),
        limit: JOBS_PER_POLL,
      });
      const known = barred.size;
      for (const row of can(caller, 'work') ? [] : queue)
        if ((await procedures.get(row)).forWorkers) barred.add(revisionId(row));
      if (barred.size > known) return look();
      return signal.aborted ? [] : this.#offer(queue, worker);
    };

    if (all) demand(caller, 'work');
    else demand(caller, 'run', 'work');
    await store.workers.put({ id: worker, host, actor: caller.actor, all, seen_at: isoTime(clock) });
    const rows = await longPoll(live, {
      seconds: wait,
      signal,
      look,
      found: (queue) => queue.length > 0,
      wakesOn: ({ delegated, awaiting, step }) =>
        delegated && (awaiting === 'claim' || (awaiting === 'decision' ? decides : tasks.includes(step))),
    });
    return Promise.all(
      rows.map(async ({ run_id, name, revision, version, awaiting }) => {
        const { definition } = await procedures.get({ name, revision });
        return { run_id, name, revision, version, awaiting, requires: scriptNeeds(definition.requires) };
      }),
    );
  }

  #offer(queue: readonly RunRow[], worker: string): RunRow[] {
    let offered = 0;
    return queue.filter(({ run_id, version, awaiting }) => {
      if (awaiting === 'claim') return true;
      const pause = `${run_id}@${version}`;
      if ((this.#offers.get(pause) ?? worker) !== worker || offered++ >= PAUSES_PER_POLL) return false;
      this.#offers.set(pause, worker);
      return true;
    });
  }

  /** A worker that stops hands its runs to the others at once. */
  async leave(caller: Caller, name: string): Promise<void> {
    demand(caller, 'run', 'work');
    const worker = workerId(caller, name);
    for (const [pause, holder] of [...this.#offers]) if (holder === worker) this.#offers.delete(pause);
    await this.#deps.store.workers.remove(worker);
  }

  /** The live workers; for a caller who sees only their own runs, those that would take them. */
  async list(caller: Caller): Promise<Worker[]> {
    demandRuns(caller);
    const alive = await this.#deps.store.workers.seenSince(isoTime(this.#deps.clock, -WORKER_ALIVE_SECONDS));
    return alive.filter(({ all, actor }) => all || actor.id === caller.actor.id || can(caller, 'read', 'review'));
  }
}
