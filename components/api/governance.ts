import { queryOptions } from '@tanstack/react-query';
import type { JsonObject } from '@/lib/format/values.ts';
import type { QueryListing, QueryName, RowOf } from '@/lib/protocol/governance/governance.ts';
import { get, type Params, path } from './http.ts';

export const GOVERNANCE = ['governance'];
/** The newest runs that are considered, unless the reader chooses otherwise. */
export const DEFAULT_WINDOW = 1_000;
export const WINDOWS = [100, 1_000, 10_000, 100_000].map(
  (runs) => [String(runs), `Newest ${runs.toLocaleString('en')} runs`] as const,
);
/** The most that the API gives. */
export const MOST_ROWS = 10_000;

export const listingQuery = queryOptions({ queryKey: GOVERNANCE, queryFn: () => get<QueryListing[]>('/governance') });

export const rowsQuery = <Name extends string>(query: Name, { window = DEFAULT_WINDOW, ...params }: Params) =>
  queryOptions({
    queryKey: [...GOVERNANCE, query, { ...params, window }],
    queryFn: () =>
      get<(Name extends QueryName ? RowOf<Name> : JsonObject)[]>(path`/governance/${query}`, {
        ...params,
        window,
        limit: MOST_ROWS,
      }),
  });
