import { queryOptions } from '@tanstack/react-query';
import type { Entry } from '@/lib/engine/log/events.ts';
import type { OverdueReport } from '@/lib/protocol/runs/due-work.ts';
import type { RunRecord, RunSummary, Worker } from '@/lib/protocol/runs/runs.ts';
import { get, getPage, type Params, path } from './http.ts';

export const RUN_LISTS = ['runs'];
const WORKERS_EVERY_MS = 3_000;
const INBOX_SIZE = 99;

/** A long input comes only with the one entry that is looked at. */
const BRIEF = { detail: 'brief' };

export type LoggedRun = RunRecord & { log: Entry[] };

export const runsQuery = (params: Params) =>
  queryOptions({ queryKey: [...RUN_LISTS, params], queryFn: () => getPage<RunSummary>('/runs', params) });

export const runQuery = (id: string) =>
  queryOptions({
    queryKey: ['run', id],
    async queryFn(): Promise<LoggedRun> {
      const record = await get<RunRecord>(path`/runs/${id}`, BRIEF);
      // Cut at the record's version, so that the two always tell the same story.
      return { ...record, log: await get<Entry[]>(path`/runs/${id}/log`, { ...BRIEF, limit: record.version }) };
    },
    staleTime: 0,
  });

export const entryQuery = (id: string, seq: number) =>
  queryOptions({
    queryKey: ['entry', id, seq],
    queryFn: async () => (await get<Entry[]>(path`/runs/${id}/log`, { cursor: seq, limit: 1 }))[0],
    gcTime: 0,
  });

export const workersQuery = queryOptions({
  queryKey: ['workers'],
  queryFn: () => get<Worker[]>('/workers'),
  refetchInterval: WORKERS_EVERY_MS,
});

export const overdueQuery = queryOptions({
  queryKey: ['due-work'],
  queryFn: () => get<OverdueReport>('/due-work'),
  refetchInterval: WORKERS_EVERY_MS,
});

export const inboxOrder = (a: RunSummary, b: RunSummary): number =>
  Number(b.awaiting === 'approval') - Number(a.awaiting === 'approval') ||
  Date.parse(a.started_at) - Date.parse(b.started_at);

/** The runs that wait on a person. Approvals are asked for apart, so that no backlog can push them off the page. */
export const inboxQuery = ({ awaiting, ...filters }: Params) =>
  queryOptions({
    queryKey: [...RUN_LISTS, 'inbox', { ...filters, awaiting }],
    async queryFn() {
      const pages = await Promise.all(
        (awaiting ? [awaiting] : ['approval', 'person']).map((each) =>
          getPage<RunSummary>('/runs', { ...filters, awaiting: each, order: 'oldest', limit: INBOX_SIZE }),
        ),
      );
      const runs = [...new Map(pages.flatMap(({ items }) => items).map((run) => [run.run_id, run])).values()];
      const hasMore = runs.length > INBOX_SIZE || pages.some(({ next }) => next !== null);
      return { items: runs.sort(inboxOrder).slice(0, INBOX_SIZE), hasMore };
    },
  });
