import type { CatalogEntry } from '@/lib/protocol/catalog/catalog.ts';

export interface CatalogAct {
  act: 'pin' | 'unpin' | 'retire';
  revision: string;
}

/** What the bare name starts. Null once every revision is retired. */
export const resolvedRevision = ({ pinned, latest }: CatalogEntry): string | null => pinned ?? latest;

/** Likewise, but a name that is wholly retired can still be looked at. */
export const shownRevision = (entry: CatalogEntry): string =>
  resolvedRevision(entry) ?? entry.revisions[0]?.revision ?? '';

export const isRetired = ({ revisions }: CatalogEntry, revision: string): boolean =>
  revisions.some((each) => each.revision === revision && each.retired);

/** The entry as it would stand afterwards. */
export function entryAfter(entry: CatalogEntry, { act, revision }: CatalogAct): CatalogEntry {
  if (act !== 'retire') return { ...entry, pinned: act === 'pin' ? revision : null };
  const revisions = entry.revisions.map((each) => (each.revision === revision ? { ...each, retired: true } : each));
  return {
    ...entry,
    revisions,
    pinned: entry.pinned === revision ? null : entry.pinned,
    latest: revisions.find(({ retired }) => !retired)?.revision ?? null,
  };
}
