import { Pin } from 'lucide-react';
import type { CatalogEntry } from '@/lib/protocol/catalog/catalog.ts';
import { Badge } from '../ui/badge.tsx';
import type { Option } from '../ui/field.tsx';
import { shortRevision } from '../ui/format.ts';
import { isRetired } from './resolution.ts';

export function RevisionBadges({ entry, revision }: { entry: CatalogEntry; revision: string }) {
  return (
    <>
      {entry.pinned === revision && (
        <Badge tone="accent">
          <Pin /> Pinned
        </Badge>
      )}
      {entry.latest === revision && <Badge tone="ok">Latest</Badge>}
      {isRetired(entry, revision) && <Badge>Retired</Badge>}
    </>
  );
}

export const revisionOptions = ({ revisions, pinned, latest }: CatalogEntry): Option[] =>
  revisions.map(({ revision, retired }) => [
    revision,
    [shortRevision(revision), revision === pinned && 'pinned', revision === latest && 'latest', retired && 'retired']
      .filter(Boolean)
      .join(' · '),
  ]);
