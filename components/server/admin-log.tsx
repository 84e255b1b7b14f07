import type { AdminEntry } from '@/lib/protocol/access/access.ts';
import { shortRevision } from '../ui/format.ts';
import { Time } from '../ui/time.tsx';

const DEEDS: Record<AdminEntry['action'], string> = {
  publish: 'published',
  pin: 'pinned',
  unpin: 'unpinned',
  retire: 'retired',
  add_principal: 'added',
  change_principal: 'changed',
  disable_principal: 'disabled',
  create_token: 'made a token for',
  revoke_token: 'revoked a token of',
  create_link: 'made a sign-in link',
  sign_in: 'signed in',
  sign_out: 'signed out',
  store_query: 'stored the query',
  remove_query: 'removed the query',
};

function objectOf({ name, detail }: AdminEntry, withNames: boolean): string {
  if (typeof detail.revision !== 'string') return String(detail.principal ?? detail.name ?? '');
  return (withNames ? `${name}@` : '') + shortRevision(detail.revision);
}

/** Who did what, and when. `withNames` is for a log that spans procedures. */
export function AdminLog({ entries, withNames = false }: { entries: readonly AdminEntry[]; withNames?: boolean }) {
  return (
    <ol className="space-y-1.5">
      {entries.map((entry) => (
        <li key={entry.seq} className="flex justify-between gap-3">
          <span className="text-muted wrap-anywhere">
            <span className="text-ink">{entry.actor.name}</span> {DEEDS[entry.action]}{' '}
            <code className="text-xs text-ink">{objectOf(entry, withNames)}</code>
          </span>
          <span className="text-xs/5 text-muted">
            <Time at={entry.at} />
          </span>
        </li>
      ))}
    </ol>
  );
}
