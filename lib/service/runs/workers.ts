import { LRUCache } from 'lru-cache';
import { scriptNeeds } from '../../engine/steps/execution.ts';
import { revisionId } from '../../format/revision.ts';
import { authorize, isAllowed } from '../../protocol/access/authorize.ts';
import type { Job, PollRequest, Worker } from '../../protocol/runs/runs.ts';
import type { RunFilter, RunRow } from '../../store/store.ts';
import type { Caller } from '../access/caller.ts';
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

/** Which delegated runs a worker may take, as a filter for each thing that it can do. */
function queueFilters({ decides, tasks }: PollRequest, otherWorkers: string[]): Partial<RunFilter>[] {
  // Only scripts leave files behind them, so only scripts stay with one worker.
  const filters: Partial<RunFilter>[] = [{ awaiting: 'claim', exceptWorkers: otherWorkers }];
  if (decides) filters.push({ awaiting: 'decision' });
  if (tasks.length > 0) filters.push({ awaiting: 'client_task', steps: tasks });
  return filters;
}

export class Workers {
  readonly #deps: Dependencies;
  /** The worker that each pause, as `run_id@version`, went to. Answers need no lease: this only saves model calls. */
  readonly #offers = new LRUCache<string, string>({ max: 2_000, ttl: OFFER_MS });

  constructor(deps: Dependencies) {
    this.#deps = deps;
  }

  /** Marks the worker as alive, and gives the runs whose script it may try to claim, or whose pause its models may answer. */
  async poll(caller: Caller, request: PollRequest, signal: AbortSignal): Promise<Job[]> {
    const { store, directory, procedures, writer, clock } = this.#deps;
    const { host, all, wait } = request;
    const worker = workerId(caller, request.worker);
    const action = all ? 'worker.serveAll' : 'worker.serveOwn';
    const barred = new Set<string>();
    const look = async (): Promise<RunRow[]> => {
      const current = await directory.identify(caller.credential);
      authorize(current, action);
      const queue = await this.#queue(caller, request, barred);
      const known = barred.size;
      for (const row of queue)
        if (!isAllowed(current, 'worker.serveProcedure', await procedures.get(row))) barred.add(revisionId(row));
      if (barred.size > known) return look();
      return signal.aborted ? [] : this.#offer(queue, worker);
    };

    authorize(caller, action);
    await store.workers.put({ id: worker, host, actor: caller.actor, all, seen_at: isoTime(clock) });
    const wanted = queueFilters(request, []);
    const rows = await longPoll(writer, {
      seconds: wait,
      signal,
      look,
      found: (queue) => queue.length > 0,
      wakesOn: ({ delegated, awaiting }) => delegated && wanted.some((filter) => filter.awaiting === awaiting),
    });
    return Promise.all(
      rows.map(async ({ run_id, name, revision, version, awaiting }) => {
        const { definition } = await procedures.get({ name, revision });
        return { run_id, name, revision, version, awaiting, requires: scriptNeeds(definition.requires) };
      }),
    );
  }

  /** Oldest first, but for the `barred` revisions. */
  async #queue(caller: Caller, request: PollRequest, barred: ReadonlySet<string>): Promise<RunRow[]> {
    const worker = workerId(caller, request.worker);
    const others = (await this.#alive()).map(({ id }) => id).filter((id) => id !== worker);
    const offeredToOthers = [...this.#offers].flatMap(([pause, holder]) => (holder === worker ? [] : [pause]));
    const common = {
      delegated: true,
      starter: request.all ? undefined : caller.actor.id,
      except: [...request.skip, ...offeredToOthers, ...barred],
      order: 'oldest',
      limit: JOBS_PER_POLL,
    } as const;
    const pages = await Promise.all(
      queueFilters(request, others).map((filter) => this.#deps.store.runs.list({ ...common, ...filter })),
    );
    return pages
      .flatMap(({ items }) => items)
      .sort((a, b) => a.position - b.position)
      .slice(0, JOBS_PER_POLL);
  }

  #alive(): Promise<Worker[]> {
    return this.#deps.store.workers.seenSince(isoTime(this.#deps.clock, -WORKER_ALIVE_SECONDS));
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
    authorize(caller, 'worker.serveOwn');
    const worker = workerId(caller, name);
    for (const [pause, holder] of [...this.#offers]) if (holder === worker) this.#offers.delete(pause);
    await this.#deps.store.workers.remove(worker);
  }

  async list(caller: Caller): Promise<Worker[]> {
    authorize(caller, 'run.list');
    return (await this.#alive()).filter((worker) => isAllowed(caller, 'worker.read', worker));
  }
}
