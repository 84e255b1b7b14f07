import { type SealedEntry, unseal } from '../../engine/log/chain.ts';
import type { Entry, HistoryEntry } from '../../engine/log/events.ts';
import { abridge, expandLog } from '../../engine/log/expand.ts';
import { historyMaker } from '../../engine/log/history.ts';
import type { Reply } from '../../engine/outcome-schema.ts';
import { Refusal } from '../../engine/refusal.ts';
import { isOver } from '../../engine/run.ts';
import type { Procedure } from '../../format/procedure.ts';
import type { Json } from '../../format/values.ts';
import { authorize, visibleRuns } from '../../protocol/access/authorize.ts';
import type { Page } from '../../protocol/paging.ts';
import { buildRecord } from '../../protocol/runs/record.ts';
import type { LogQuery, PauseQuery, RecordQuery, RunRecord, RunSummary, RunsQuery } from '../../protocol/runs/runs.ts';
import type { RunFilter } from '../../store/store.ts';
import type { Caller } from '../access/caller.ts';
import { resolveSubject } from '../catalog/resolve.ts';
import type { Dependencies } from '../dependencies.ts';
import type { LoadedRun } from './loader.ts';
import { logBatches } from './logs.ts';
import { longPoll } from './long-poll.ts';
import { firstPositionAt } from './positions.ts';
import { buildReply, viewFor } from './replies.ts';
import { toSummary } from './rows.ts';

/** The runs that a caller may see, of one starter or of any. Nothing, where that is none. */
function visibleFilter(caller: Caller, starter: string | undefined): Partial<RunFilter> | undefined {
  const visible = visibleRuns(caller);
  if (visible.all || (starter !== undefined && starter === visible.starter)) return { starter };
  if (!visible.delegated) return starter === undefined ? { starter: visible.starter } : undefined;
  return visible.starter === undefined
    ? { starter, delegated: true }
    : { starter, delegatedOrStarter: visible.starter };
}

/** Reading runs. Nothing here changes one. A log can be far larger than memory, so it is read only as it is sent. */
export class RunQueries {
  readonly #deps: Dependencies;

  constructor(deps: Dependencies) {
    this.#deps = deps;
  }

  async list(caller: Caller, { actor, since, until, awaiting, ...query }: RunsQuery): Promise<Page<RunSummary>> {
    const { access, runs } = this.#deps.store;
    authorize(caller, 'run.list');
    const subject = await resolveSubject(this.#deps.directory, query);
    const starter = actor === undefined ? undefined : await access.principal({ name: actor });
    const visible = (actor === undefined || starter) && visibleFilter(caller, starter?.id);
    const status = awaiting === 'person' ? 'paused' : query.status;
    if (!visible || (query.status && query.status !== status)) return { items: [], next: null };

    const { items, next } = await runs.list({
      ...query,
      ...subject,
      ...visible,
      status,
      awaiting: awaiting === 'person' ? undefined : awaiting,
      from: since === undefined ? undefined : firstPositionAt(since),
      to: until === undefined ? undefined : firstPositionAt(until),
    });
    return { items: items.map(toSummary), next };
  }

  async record(
    caller: Caller,
    id: string,
    query: RecordQuery,
  ): Promise<Omit<RunRecord, 'history'> & { history: AsyncIterable<HistoryEntry> }> {
    const loaded = await this.#visible(caller, id);
    const record = buildRecord(loaded.procedure, loaded.run, await viewFor(this.#deps, caller, loaded));
    return { ...record, history: this.#history(loaded, query) };
  }

  async log(
    caller: Caller,
    id: string,
    { limit, cursor = '0', encoding, detail }: LogQuery,
  ): Promise<{ items: AsyncIterable<Entry | SealedEntry>; next: string | null }> {
    const { procedure, run } = await this.#visible(caller, id);
    if (!/^\d{1,9}$/.test(cursor)) throw new Refusal('invalid_request', '"cursor" must be the number of an entry.');
    const from = Number(cursor);
    const to = Math.min(from + limit, run.version);
    return {
      items: encoding === 'stored' ? this.#stored(id, from, to) : this.#expanded(procedure, id, from, to, { detail }),
      next: to < run.version ? String(to) : null,
    };
  }

  async *#stored(id: string, from: number, to: number): AsyncGenerator<SealedEntry> {
    for await (const batch of logBatches(this.#deps.store, id, from, to)) yield* batch;
  }

  async *#expanded(
    procedure: Procedure,
    id: string,
    from: number,
    to: number,
    { detail }: RecordQuery,
  ): AsyncGenerator<Entry> {
    const state = new Map<string, Json>(from > 0 && from < to ? (await this.#deps.loader.at(id, from)).run.state : []);
    for await (const batch of logBatches(this.#deps.store, id, from, to)) {
      const entries = expandLog(procedure, batch.map(unseal), state);
      yield* detail === 'brief' ? entries.map(abridge) : entries;
    }
  }

  async *#history({ procedure, run }: LoadedRun, { detail }: RecordQuery): AsyncGenerator<HistoryEntry> {
    const toItem = historyMaker(detail);
    for await (const entry of this.#expanded(procedure, run.id, 0, run.version, {})) {
      const item = toItem(entry);
      if (item) yield item;
    }
  }

  /** Where the run stands, as a reply that carries no lease. */
  async pause(caller: Caller, id: string, { version, wait }: PauseQuery, signal: AbortSignal): Promise<Reply> {
    const { directory, writer } = this.#deps;
    const loaded = await longPoll(writer, {
      seconds: wait,
      signal,
      look: async () => this.#visible(await directory.identify(caller.credential), id),
      found: ({ run }) => run.version !== version || isOver(run),
      wakesOn: ({ run_id }) => run_id === id,
    });
    return buildReply(this.#deps, caller, loaded);
  }

  async #visible(caller: Caller, id: string): Promise<LoadedRun> {
    authorize(caller, 'run.list');
    const loaded = await this.#deps.loader.current(id);
    authorize(caller, 'run.read', loaded.run);
    return loaded;
  }
}
