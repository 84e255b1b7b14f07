'use client';

import { useQuery } from '@tanstack/react-query';
import { recentLogQuery, useMe } from '../api/access.ts';
import { workersQuery } from '../api/runs.ts';
import { Snippet } from '../ui/copy.tsx';
import { Facts } from '../ui/facts.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Page, Section } from '../ui/page.tsx';
import { AdminLog } from './admin-log.tsx';
import { OverdueWork } from './overdue-work.tsx';
import { ScopeBadges } from './scopes.tsx';
import { Tokens } from './tokens.tsx';
import { Users } from './users.tsx';

function Workers() {
  return (
    <Section title="Workers">
      <div className="card flex flex-col justify-between gap-3 p-4">
        <Loaded query={useQuery(workersQuery)}>
          {(workers) =>
            workers.length > 0 ? (
              <ul className="space-y-1">
                {workers.map(({ id, host, actor, all }) => (
                  <li key={id} className="flex items-baseline gap-2 wrap-anywhere">
                    <span className="size-1.5 shrink-0 -translate-y-px rounded-full bg-ok-fill" />
                    <span>
                      {host}{' '}
                      <span className="text-muted">
                        takes {all ? `everyone's runs, as ${actor.name}` : `the runs of ${actor.name}`}
                      </span>
                    </span>
                  </li>
                ))}
              </ul>
            ) : (
              <p className="text-muted">None is connected, so the scripts of runs that start here will wait.</p>
            )
          }
        </Loaded>
        <Snippet text={`aip worker --server ${location.origin}`} />
      </div>
    </Section>
  );
}

function RecentChanges() {
  return (
    <Section title="Recent changes">
      <div className="card p-4">
        <Loaded query={useQuery(recentLogQuery)}>{(entries) => <AdminLog entries={entries} withNames />}</Loaded>
      </div>
    </Section>
  );
}

export function ServerScreen() {
  const { actor, scopes, backend, version, can } = useMe();
  return (
    <Page
      title="Server"
      detail={can('access.manage') ? 'This server, and who may use it' : 'This server, and your access to it'}
    >
      <div className="grid grid-cols-1 gap-5 *:grid *:grid-cols-1 *:grid-rows-[auto_1fr] md:grid-cols-2">
        <Section title="Connection">
          <div className="card space-y-3 p-4">
            <Facts
              facts={{
                URL: location.origin,
                Backend: backend,
                Version: version,
                You: actor.name,
                Scopes: <ScopeBadges scopes={scopes} />,
              }}
            />
            <Snippet text={`aip config --server ${location.origin}`} />
          </div>
        </Section>
        {can('run.list') && <Workers />}
      </div>
      {can('monitoring.read') && <OverdueWork />}
      {can('access.manage') && (
        <>
          <Users />
          <Tokens />
          <RecentChanges />
        </>
      )}
    </Page>
  );
}
