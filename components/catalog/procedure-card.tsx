import { useQuery } from '@tanstack/react-query';
import { Play } from 'lucide-react';
import { revisionId } from '@/lib/format/revision.ts';
import type { CatalogEntry } from '@/lib/protocol/catalog/catalog.ts';
import { useMe } from '../api/access.ts';
import { procedureQuery } from '../api/catalog.ts';
import { Miniature } from '../graph/miniature.tsx';
import { stepViews } from '../procedure/steps.ts';
import { resolvedRevision, shownRevision } from '../revisions/resolution.ts';
import { RevisionBadges } from '../revisions/revision-badges.tsx';
import { links } from '../shell/links.ts';
import { ButtonLink } from '../ui/button.tsx';
import { counted, shortRevision } from '../ui/format.ts';
import { Link } from '../ui/link.tsx';
import { RecentOutcomes } from './recent-outcomes.tsx';

export function ProcedureCard({ entry }: { entry: CatalogEntry }) {
  const { name, description } = entry;
  const { can } = useMe();
  const revision = shownRevision(entry);
  const { data: info } = useQuery(procedureQuery(revisionId({ name, revision })));
  return (
    <article aria-label={name} className="card relative flex flex-col shadow-xs hover:border-edge">
      <div className="h-28 rounded-t-lg border-b bg-canvas/60">{info && <Miniature steps={stepViews(info)} />}</div>
      <div className="flex-1 space-y-1 px-4 pt-3">
        <h2 className="text-[15px] font-semibold wrap-anywhere">
          <Link
            data-row
            href={links.procedure(name)}
            className="outline-none after:absolute after:inset-0 after:rounded-lg after:outline-accent focus-visible:after:outline-2"
          >
            {name}
          </Link>
        </h2>
        <p className="flex items-center gap-2 text-xs/5 text-muted">
          <code>{shortRevision(revision)}</code>
          {info && <span>{counted(info.step_details.length, 'step')}</span>}
          {revision !== entry.latest || entry.pinned ? <RevisionBadges entry={entry} revision={revision} /> : null}
        </p>
        <p className="line-clamp-3 text-muted wrap-anywhere">{description}</p>
      </div>
      <div className="flex h-13 items-center justify-between gap-2 px-4">
        {can('run.list') && <RecentOutcomes name={name} />}
        {can('run.start') && resolvedRevision(entry) && (
          <ButtonLink href={links.start({ name })} small className="relative">
            <Play /> Run
          </ButtonLink>
        )}
      </div>
    </article>
  );
}
