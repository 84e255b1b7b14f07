import { useQuery } from '@tanstack/react-query';
import { Pencil, Play } from 'lucide-react';
import { useParams, usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import { revisionId } from '@/lib/format/revision.ts';
import type { CatalogEntry, RevisionInfo } from '@/lib/protocol/catalog/catalog.ts';
import { useMe } from '../api/access.ts';
import { catalogQuery, procedureQuery } from '../api/catalog.ts';
import { isRetired, shownRevision } from '../revisions/resolution.ts';
import { RevisionBadges, revisionOptions } from '../revisions/revision-badges.tsx';
import { links } from '../shell/links.ts';
import { ButtonLink } from '../ui/button.tsx';
import { Select } from '../ui/field.tsx';
import { Loaded, Skeleton } from '../ui/loaded.tsx';
import { Workspace } from '../ui/page.tsx';
import { LinkTabs } from '../ui/tabs.tsx';
import { useUrlState } from '../ui/use-url-state.ts';

export interface ProcedureProps {
  entry: CatalogEntry;
  info: RevisionInfo;
}

function Frame({ entry, info, children }: ProcedureProps & { children: ReactNode }) {
  const [{ revision }, setUrl] = useUrlState<'revision' | 'base'>();
  const pathname = usePathname();
  const { can } = useMe();
  const { name } = entry;
  const tabs = [
    { label: 'Graph', href: links.procedure(name, { revision }) },
    { label: 'Source', href: links.source(name, { revision }) },
    { label: 'Revisions', href: links.revisions(name, { revision }) },
    ...(can('run.list') ? [{ label: 'Runs', href: links.history({ name, revision }) }] : []),
  ];
  const mayStart =
    can('run.start') &&
    !isRetired(entry, info.revision) &&
    can('run.startRevision', { ...entry, revision: info.revision });
  return (
    <Workspace
      title={name}
      aside={<RevisionBadges entry={entry} revision={info.revision} />}
      detail={
        <p title={info.description} className="line-clamp-2 lg:line-clamp-1">
          {info.description}
        </p>
      }
      actions={
        <>
          <Select
            label="Revision"
            value={info.revision}
            options={revisionOptions(entry)}
            onChange={(chosen) => setUrl({ revision: chosen, base: undefined }, 'push')}
          />
          {can('catalog.change') && (
            <ButtonLink href={links.editor(name, { revision })}>
              <Pencil /> Edit
            </ButtonLink>
          )}
          {mayStart && (
            <ButtonLink variant="primary" href={links.start({ name, revision })}>
              <Play /> Start a run
            </ButtonLink>
          )}
        </>
      }
      tabs={
        <LinkTabs
          label="Procedure"
          tabs={tabs.map((tab) => ({ ...tab, isCurrent: tab.href.split('?')[0] === pathname }))}
        />
      }
    >
      {children}
    </Workspace>
  );
}

/** The header and tabs that a procedure's screens share. It loads the revision that the URL names. */
export function ProcedureFrame({ screen: Screen }: { screen(props: ProcedureProps): ReactNode }) {
  const name = decodeURIComponent(useParams<{ name: string }>().name);
  const [url] = useUrlState<'revision'>();
  const catalog = useQuery(catalogQuery);
  const entry = catalog.data?.find((each) => each.name === name);
  const revision = url.revision ?? (entry && shownRevision(entry));
  const procedure = useQuery({
    ...procedureQuery(revision ? revisionId({ name, revision }) : name),
    enabled: catalog.data !== undefined,
    // A pin changes the revision on show, and the screen must not blink away from under its dialog.
    placeholderData: (before) => (before?.name === name ? before : undefined),
  });
  return (
    <Loaded query={catalog}>
      {() => (
        <Loaded query={procedure}>
          {(info) =>
            entry ? (
              <Frame entry={entry} info={info}>
                <Screen entry={entry} info={info} />
              </Frame>
            ) : (
              <Skeleton />
            )
          }
        </Loaded>
      )}
    </Loaded>
  );
}
