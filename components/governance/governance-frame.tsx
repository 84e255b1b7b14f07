import { useQuery } from '@tanstack/react-query';
import { Plus } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import type { QueryListing } from '@/lib/protocol/governance/governance.ts';
import { useMe } from '../api/access.ts';
import { DEFAULT_WINDOW, listingQuery, WINDOWS } from '../api/governance.ts';
import { ProcedureFilters } from '../history/filters.tsx';
import { links } from '../shell/links.ts';
import { Button } from '../ui/button.tsx';
import { Select } from '../ui/field.tsx';
import { Link } from '../ui/link.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Workspace } from '../ui/page.tsx';
import { Pane } from '../ui/pane.tsx';
import { useRowKeys } from '../ui/use-row-keys.ts';
import { useUrlState } from '../ui/use-url-state.ts';
import { toHeading } from './names.ts';
import { StoreQueryDialog } from './stored-query.tsx';
import { type QueryScope, useScope } from './use-scope.ts';

function Contents({ listings, current }: { listings: QueryListing[]; current: string }) {
  const router = useRouter();
  const scope = useScope();
  const { backend, can } = useMe();
  const [isStoring, setIsStoring] = useState(false);
  const item = (query: string, label: string): ReactNode => (
    <Link
      key={query}
      data-row
      href={links.governance(query, scope)}
      aria-current={query === current && 'page'}
      className="block truncate rounded-md px-2.5 py-1.5 text-muted hover:text-ink aria-[current=page]:bg-hover aria-[current=page]:font-medium aria-[current=page]:text-ink max-lg:hidden"
    >
      {label}
    </Link>
  );
  const group = (title: string, builtin: boolean): ReactNode => (
    <>
      <h2 className="px-2.5 pt-4 pb-1 text-xs font-semibold max-lg:hidden">{title}</h2>
      {listings.filter((each) => each.builtin === builtin).map(({ query }) => item(query, toHeading(query)))}
    </>
  );
  return (
    <nav
      aria-label="Queries"
      className="shrink-0 overflow-y-auto px-4 max-lg:flex max-lg:items-center max-lg:gap-2 max-lg:pt-4 lg:w-56 lg:border-r lg:bg-surface lg:p-3.5"
    >
      <Select
        label="Query"
        value={current}
        options={[['', 'Overview'], ...listings.map(({ query }) => [query, toHeading(query)] as const)]}
        onChange={(query) => router.push(links.governance(query, scope))}
        className="flex-1 lg:hidden"
      />
      {item('', 'Overview')}
      {group('Queries', true)}
      {backend === 'neo4j' && group('Stored Cypher', false)}
      {backend === 'neo4j' && can('governance.store') && (
        <Button variant="quiet" small onClick={() => setIsStoring(true)}>
          <Plus /> Store a query
        </Button>
      )}
      {isStoring && <StoreQueryDialog onClose={() => setIsStoring(false)} />}
    </nav>
  );
}

/** `current` is a query's name, or empty for the overview. */
export function GovernanceFrame({
  current,
  children,
}: {
  current: string;
  children(listings: QueryListing[]): ReactNode;
}) {
  const [{ window = String(DEFAULT_WINDOW), ...scope }, setUrl] = useUrlState<keyof QueryScope>();
  useRowKeys();
  return (
    <Workspace
      title="Governance"
      detail="Where procedures and their runs need a second look."
      actions={
        <>
          <ProcedureFilters {...scope} onChange={setUrl} />
          <Select label="Window" value={window} options={WINDOWS} onChange={(chosen) => setUrl({ window: chosen })} />
        </>
      }
    >
      <Loaded query={useQuery(listingQuery)}>
        {(listings) => (
          <>
            <Contents listings={listings} current={current} />
            <Pane label="Findings" className="space-y-4 p-4 md:px-6 md:py-5 lg:flex-1">
              {children(listings)}
            </Pane>
          </>
        )}
      </Loaded>
    </Workspace>
  );
}
