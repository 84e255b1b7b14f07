import { Archive, Pin, PinOff } from 'lucide-react';
import { useState } from 'react';
import { useMe } from '../api/access.ts';
import type { ProcedureProps } from '../procedure/procedure-frame.tsx';
import { IconButton } from '../ui/button.tsx';
import { shortRevision } from '../ui/format.ts';
import { Time } from '../ui/time.tsx';
import { useUrlState } from '../ui/use-url-state.ts';
import { ActDialog } from './act-dialog.tsx';
import type { CatalogAct } from './resolution.ts';
import { RevisionBadges } from './revision-badges.tsx';

export function RevisionList({ entry, info }: ProcedureProps) {
  const [, setUrl] = useUrlState<'revision' | 'base'>();
  const [act, setAct] = useState<CatalogAct>();
  const mayPublish = useMe().can('catalog.change');
  return (
    <>
      <ul className="-mx-2 space-y-0.5">
        {entry.revisions.map(({ revision, published_at, published_by, retired }) => {
          const short = shortRevision(revision);
          return (
            <li key={revision} className="flex items-center rounded-md hover:bg-hover has-aria-current:bg-hover">
              <button
                type="button"
                aria-current={revision === info.revision}
                onClick={() => setUrl({ revision, base: undefined })}
                className="min-w-0 flex-1 rounded-md px-2 py-1.5 text-left"
              >
                <span className="flex flex-wrap items-center gap-x-1.5">
                  <code className="text-xs/5 font-semibold" title={revision}>
                    {short}
                  </code>
                  <RevisionBadges entry={entry} revision={revision} />
                </span>
                <span className="block truncate text-xs/5 text-muted">
                  {published_by.name} · <Time at={published_at} />
                </span>
              </button>
              {mayPublish && !retired && (
                <>
                  {entry.pinned === revision ? (
                    <IconButton
                      icon={PinOff}
                      label={`Unpin ${short}`}
                      onClick={() => setAct({ act: 'unpin', revision })}
                    />
                  ) : (
                    <IconButton icon={Pin} label={`Pin ${short}`} onClick={() => setAct({ act: 'pin', revision })} />
                  )}
                  <IconButton
                    icon={Archive}
                    label={`Retire ${short}`}
                    onClick={() => setAct({ act: 'retire', revision })}
                  />
                </>
              )}
            </li>
          );
        })}
      </ul>
      {act && <ActDialog entry={entry} act={act} onClose={() => setAct(undefined)} />}
    </>
  );
}
