'use client';

import { useQuery } from '@tanstack/react-query';
import { CircleCheck, Download, SearchX } from 'lucide-react';
import { useParams } from 'next/navigation';
import { type JsonObject, own } from '@/lib/format/values.ts';
import { toCsv } from '@/lib/protocol/csv.ts';
import type { Calibration } from '@/lib/protocol/governance/calibration.ts';
import type { QueryListing } from '@/lib/protocol/governance/governance.ts';
import { useMe } from '../api/access.ts';
import { MOST_ROWS, rowsQuery } from '../api/governance.ts';
import { Calibrations, ErrorBound } from '../evidence/calibration.tsx';
import { Button } from '../ui/button.tsx';
import { Snippet } from '../ui/copy.tsx';
import { Empty } from '../ui/empty.tsx';
import { Select } from '../ui/field.tsx';
import { counted } from '../ui/format.ts';
import { Loaded } from '../ui/loaded.tsx';
import { Notice } from '../ui/notice.tsx';
import { useUrlState } from '../ui/use-url-state.ts';
import { CHARTS } from './charts.tsx';
import { GovernanceFrame } from './governance-frame.tsx';
import { queryDescription, toHeading } from './names.ts';
import { ResultTable } from './result-table.tsx';
import { StoredQueryActions } from './stored-query.tsx';
import { useScope } from './use-scope.ts';

const REPEATS = [0, 1, 2, 5, 10].map((times) => [String(times), `More than ${counted(times, 'repeat')}`] as const);

function download(name: string, rows: readonly JsonObject[]): void {
  const href = URL.createObjectURL(new Blob([toCsv(rows)], { type: 'text/csv' }));
  Object.assign(document.createElement('a'), { href, download: `${name}.csv` }).click();
  URL.revokeObjectURL(href);
}

function Rows({ query, rows }: { query: string; rows: JsonObject[] }) {
  if (query === 'calibration') return <Calibrations rows={rows as Calibration[]} />;
  if (rows.length === 0) {
    return (
      <Empty icon={CircleCheck} title="Nothing found">
        This query has no rows for the procedures and runs that are chosen above.
      </Empty>
    );
  }
  const Chart = own(CHARTS, query);
  return (
    <>
      {rows.length === MOST_ROWS && (
        <Notice tone="warn">These are the first {counted(MOST_ROWS, 'row')}. Choose a procedure to see fewer.</Notice>
      )}
      {Chart && (
        <div className="card p-4">
          <Chart />
        </div>
      )}
      <ResultTable label={toHeading(query)} rows={rows} />
    </>
  );
}

function Query({ listing }: { listing: QueryListing }) {
  const { query, cypher } = listing;
  const [{ repeats, max_error }, setUrl] = useUrlState<'repeats' | 'max_error'>();
  const result = useQuery(rowsQuery(query, { ...useScope(), repeats, max_error }));
  const { can, demo } = useMe();
  return (
    <>
      <div className="flex flex-wrap items-center gap-2">
        <div className="flex-1 basis-64 wrap-anywhere">
          <h2 className="text-[15px] font-semibold">{toHeading(query)}</h2>
          <p className="text-muted">{queryDescription(listing)}</p>
        </div>
        {query === 'repeated-cycles' && (
          <Select
            label="Repeats"
            value={repeats ?? '1'}
            options={REPEATS}
            onChange={(chosen) => setUrl({ repeats: chosen })}
          />
        )}
        {query === 'calibration' && <ErrorBound />}
        {cypher && can('governance.store') && <StoredQueryActions stored={listing} />}
        <Button
          disabled={!result.data?.length}
          onClick={() => download(demo ? `demo-${query}` : query, result.data ?? [])}
        >
          <Download /> CSV
        </Button>
      </div>
      {cypher && <Snippet text={cypher} what="the Cypher" />}
      <Loaded query={result}>{(rows) => <Rows query={query} rows={rows} />}</Loaded>
    </>
  );
}

export function QueryScreen() {
  const { query } = useParams<{ query: string }>();
  return (
    <GovernanceFrame current={query}>
      {(listings) => {
        const listing = listings.find((each) => each.query === query);
        return listing ? <Query listing={listing} /> : <Empty icon={SearchX} title="There is no such query" />;
      }}
    </GovernanceFrame>
  );
}
