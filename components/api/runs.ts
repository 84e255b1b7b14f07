import { queryOptions } from '@tanstack/react-query';
import type { Entry } from '@/lib/engine/events.ts';
import type { RunRecord, RunSummary, Worker } from '@/lib/protocol/runs.ts';
import { get, getPage, type Params, path } from './http.ts';

export const RUN_LISTS = ['runs'];
const WORKERS_EVERY_MS = 3_000;

export type LoggedRun = RunRecord & { log: Entry[] };

export const runsQuery = (params: Params) =>
  queryOptions({ queryKey: [...RUN_LISTS, params], queryFn: () => getPage<RunSummary>('/runs', params) });

export const runQuery = (id: string) =>
  queryOptions({
    queryKey: ['run', id],
    async queryFn(): Promise<LoggedRun> {
      const record = await get<RunRecord>(path`/runs/${id}`);
      // Cut at the record's version, so that the two always tell the same story.
      return { ...record, log: await get<Entry[]>(path`/runs/${id}/log`, { limit: record.version }) };
    },
    staleTime: 0,
  });

export const workersQuery = queryOptions({
  queryKey: ['workers'],
  queryFn: () => get<Worker[]>('/workers'),
  refetchInterval: WORKERS_EVERY_MS,
});

/** The runs that wait on a person, oldest first. */
export const inboxQuery = ({ awaiting = 'person', ...filters }: Params) =>
  runsQuery({ ...filters, awaiting, order: 'oldest', limit: 99 });
