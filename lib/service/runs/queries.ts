import type { SealedEntry } from '../../engine/log/chain.ts';
import type { Reply } from '../../engine/outcome-schema.ts';
import { Refusal } from '../../engine/refusal.ts';
import { isOver } from '../../engine/run.ts';
import type { Page, PageQuery } from '../../protocol/paging.ts';
import { buildRecord } from '../../protocol/runs/record.ts';
import type { PauseQuery, RunRecord, RunSummary, RunsQuery } from '../../protocol/runs/runs.ts';
import type { RunRow } from '../../store/store.ts';
import { type Caller, can, demand } from '../access/caller.ts';
import { demandRuns, demandSight, toViewer } from '../access/run-access.ts';
import { resolveSubject } from '../catalog/resolve.ts';
import type { Dependencies } from '../dependencies.ts';
import { replyOf } from './commands.ts';
import type { LoadedRun } from './live-runs.ts';
import { longPoll } from './long-poll.ts';
import { firstPositionAt } from './positions.ts';

export const toSummary = ({
  position: _position,
  version: _version,
  worker: _worker,
  lease_expires: _expires,
  ...summary
}: RunRow): RunSummary => summary;

/** Reading runs. Nothing here changes one. */
export class RunQueries {
  readonly #deps: Dependencies;

  constructor(deps: Dependencies) {
    this.#deps = deps;
  }

  async list(caller: Caller, { actor, since, until, awaiting, ...query }: RunsQuery): Promise<Page<RunSummary>> {
    const { access, runs } = this.#deps.store;
    demand(caller, 'read', 'review', 'run');
    const subject = await resolveSubject(this.#deps.directory, query);
    const only = can(caller, 'read', 'review') ? undefined : caller.actor.id;
    const starter = actor === undefined ? only : (await access.principal({ name: actor }))?.id;
    const status = awaiting === 'person' ? 'paused' : query.status;
    const impossible =
      (actor !== undefined && (!starter || (only && only !== starter))) || (query.status && query.status !== status);
    if (impossible) return { items: [], next: null };

    const { items, next } = await runs.list({
      ...query,
      ...subject,
      status,
      starter,
      awaiting: awaiting === 'person' ? undefined : awaiting,
      from: since === undefined ? undefined : firstPositionAt(since),
      to: until === undefined ? undefined : firstPositionAt(until),
    });
    return { items: items.map(toSummary), next };
  }

  async record(caller: Caller, id: string): Promise<RunRecord> {
    demandRuns(caller);
    const { loaded, log } = await this.#deps.live.withLog(id);
    demandSight(caller, loaded.run);
    return buildRecord(loaded.procedure, loaded.run, log, {
      defaultTimeout: this.#deps.defaultTimeout,
      viewer: toViewer(caller),
    });
  }

  async log(caller: Caller, id: string, { limit, cursor = '0' }: PageQuery): Promise<Page<SealedEntry>> {
    const { run } = await this.#visible(caller, id);
    if (!/^\d{1,9}$/.test(cursor)) throw new Refusal('invalid_request', '"cursor" must be the number of an entry.');
    const end = Math.min(Number(cursor) + limit, run.version);
    return {
      items: await this.#deps.store.runs.log(id, Number(cursor), end),
      next: end < run.version ? String(end) : null,
    };
  }

  /** Where the run stands, as a reply that carries no lease. */
  async pause(caller: Caller, id: string, { version, wait }: PauseQuery, signal: AbortSignal): Promise<Reply> {
    const { directory, live } = this.#deps;
    const { procedure, run } = await longPoll(live, {
      seconds: wait,
      signal,
      look: async () => this.#visible(await directory.identify(caller.credential), id),
      found: (loaded) => loaded.run.version !== version || isOver(loaded.run),
      wakesOn: ({ run_id }) => run_id === id,
    });
    return replyOf(this.#deps, caller, procedure, run, []);
  }

  async #visible(caller: Caller, id: string): Promise<LoadedRun> {
    demandRuns(caller);
    const loaded = await this.#deps.live.current(id);
    demandSight(caller, loaded.run);
    return loaded;
  }
}
