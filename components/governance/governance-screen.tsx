'use client';

import { useQuery } from '@tanstack/react-query';
import clsx from 'clsx';
import { Check, ChevronRight } from 'lucide-react';
import type { QueryListing } from '@/lib/protocol/governance/governance.ts';
import { rowsQuery } from '../api/governance.ts';
import { STATUSES } from '../runs/status.tsx';
import { links } from '../shell/links.ts';
import { Badge } from '../ui/badge.tsx';
import { percent } from '../ui/format.ts';
import { Link } from '../ui/link.tsx';
import { CHARTS } from './charts.tsx';
import { GovernanceFrame } from './governance-frame.tsx';
import { queryDescription, toHeading } from './names.ts';
import { useScope } from './use-scope.ts';

/** Their rows are no findings, so the overview does not count them. */
const MEASUREMENTS = ['traffic', 'calibration'];

function Totals() {
  const scope = useScope();
  const { data: days } = useQuery(rowsQuery('activity', scope));
  const sum = (key: 'runs' | keyof typeof STATUSES): number => days?.reduce((total, day) => total + day[key], 0) ?? 0;
  return (
    <div className="grid grid-cols-2 gap-4 md:grid-cols-4">
      {([undefined, 'done', 'paused', 'failed'] as const).map((status) => (
        <Link
          key={status ?? 'all'}
          href={links.history({ name: scope.name, revision: scope.revision, status })}
          className="card px-4 py-3 hover:border-edge"
        >
          <span className="caption block">{status ? STATUSES[status].label : 'Runs'}</span>
          <span className="text-2xl font-semibold tracking-tight tabular-nums">
            {days ? sum(status ?? 'runs').toLocaleString() : '–'}
          </span>
          {status && sum('runs') > 0 && <span className="ml-2 text-muted">{percent(sum(status) / sum('runs'))}</span>}
        </Link>
      ))}
    </div>
  );
}

function Finding({ listing }: { listing: QueryListing }) {
  const scope = useScope();
  const { data: rows, error } = useQuery(rowsQuery(listing.query, scope));
  return (
    <Link
      href={links.governance(listing.query, scope)}
      className="card flex items-start gap-3 px-4 py-3 hover:border-edge"
    >
      <span className="min-w-0 flex-1">
        <span className="block font-medium">{toHeading(listing.query)}</span>
        <span className="text-xs text-muted">{queryDescription(listing)}</span>
      </span>
      {error && <Badge tone="bad">Unavailable</Badge>}
      {rows &&
        (rows.length > 0 ? (
          <Badge tone="warn">{rows.length.toLocaleString()} found</Badge>
        ) : (
          <Badge tone="ok">
            <Check /> None
          </Badge>
        ))}
    </Link>
  );
}

function Overview({ listings }: { listings: QueryListing[] }) {
  const scope = useScope();
  const checks = listings.filter(
    ({ query, builtin }) => builtin && !(query in CHARTS) && !MEASUREMENTS.includes(query),
  );
  return (
    <>
      <Totals />
      <div className="grid grid-cols-1 gap-4 md:grid-cols-3">
        {Object.entries(CHARTS).map(([query, Chart]) => (
          <section
            key={query}
            aria-label={toHeading(query)}
            className={clsx('card space-y-3 p-4', query === 'activity' && 'col-span-full')}
          >
            <h2 className="font-semibold">
              <Link href={links.governance(query, scope)} className="inline-flex items-center gap-1 hover:underline">
                {toHeading(query)} <ChevronRight className="size-3.5 text-muted" />
              </Link>
            </h2>
            <Chart />
          </section>
        ))}
        {checks.map((listing) => (
          <Finding key={listing.query} listing={listing} />
        ))}
      </div>
    </>
  );
}

export const GovernanceScreen = () => (
  <GovernanceFrame current="">{(listings) => <Overview listings={listings} />}</GovernanceFrame>
);
