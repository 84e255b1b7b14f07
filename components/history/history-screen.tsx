'use client';

import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { ChevronRight, ChevronsLeft, History, SearchX } from 'lucide-react';
import { type RunVisibility, visibleRuns } from '@/lib/protocol/access/authorize.ts';
import { useMe } from '../api/access.ts';
import { runsQuery } from '../api/runs.ts';
import { AuditExport } from '../evidence/audit-export.tsx';
import { links } from '../shell/links.ts';
import { ButtonLink } from '../ui/button.tsx';
import { Empty } from '../ui/empty.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Page } from '../ui/page.tsx';
import { useRowKeys } from '../ui/use-row-keys.ts';
import { useUrlState } from '../ui/use-url-state.ts';
import { FILTERS, type Filters, HistoryFilters } from './history-filters.tsx';
import { RunTable } from './run-table.tsx';

function NoRuns({ isFiltered }: { isFiltered: boolean }) {
  const action = useMe().can('run.start') && <ButtonLink href={links.start()}>Start a run</ButtonLink>;
  if (isFiltered)
    return (
      <Empty icon={SearchX} title="No run matches">
        Loosen a filter, or clear them all.
      </Empty>
    );
  return (
    <Empty icon={History} title="No runs yet" action={action}>
      Every run on this server is recorded here, whoever starts it.
    </Empty>
  );
}

const describeVisible = ({ all, delegated }: RunVisibility): string =>
  all ? 'Every run' : delegated ? 'Your runs and delegated ones' : 'Your runs';

export function HistoryScreen() {
  const [{ cursor, ...url }, setUrl] = useUrlState<keyof Filters | 'cursor'>();
  const filters: Filters = Object.fromEntries(FILTERS.map((filter) => [filter, url[filter]]));
  const runs = useQuery({ ...runsQuery({ ...filters, cursor }), placeholderData: keepPreviousData });
  useRowKeys();
  return (
    <Page
      title="History"
      detail={`${describeVisible(visibleRuns(useMe()))}, newest first`}
      actions={<AuditExport name={filters.name || undefined} />}
    >
      <HistoryFilters filters={filters} onChange={(changes) => setUrl({ ...changes, cursor: undefined })} />
      <Loaded query={runs}>
        {({ items, next }) => (
          <>
            {items.length > 0 ? (
              <RunTable runs={items} />
            ) : (
              <NoRuns isFiltered={Object.values(filters).some(Boolean)} />
            )}
            <nav aria-label="Pages" className="flex justify-end gap-2">
              {cursor && (
                <ButtonLink href={links.history(filters)}>
                  <ChevronsLeft /> Newest
                </ButtonLink>
              )}
              {next && (
                <ButtonLink href={links.history({ ...filters, cursor: next })}>
                  Older <ChevronRight />
                </ButtonLink>
              )}
            </nav>
          </>
        )}
      </Loaded>
    </Page>
  );
}
