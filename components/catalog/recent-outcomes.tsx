import { useQuery } from '@tanstack/react-query';
import { runsQuery } from '../api/runs.ts';
import { STATUSES } from '../runs/status.tsx';
import { links } from '../shell/links.ts';
import { Link } from '../ui/link.tsx';
import { Time } from '../ui/time.tsx';
import { toned } from '../ui/tone.ts';

const RECENT = 16;

/** A tick for each of the latest runs, oldest first. */
export function RecentOutcomes({ name }: { name: string }) {
  const runs = useQuery(runsQuery({ name, limit: RECENT })).data?.items;
  if (!runs?.[0]) return <span className="text-xs text-muted">{runs && 'No runs yet'}</span>;
  const tally = Object.keys(STATUSES)
    .map((status) => [runs.filter((run) => run.status === status).length, status])
    .filter(([count]) => count)
    .map((parts) => parts.join(' '))
    .join(', ');
  return (
    <Link
      href={links.history({ name })}
      title={`Latest runs: ${tally}`}
      className="relative flex items-center gap-2 text-xs text-muted hover:text-ink"
    >
      <span role="img" aria-label={`Latest runs: ${tally}`} className="flex flex-row-reverse gap-0.5">
        {runs.map(({ run_id, status }) => (
          <span key={run_id} style={toned(STATUSES[status].tone)} className="h-4 w-1.5 rounded-xs bg-(--fill)" />
        ))}
      </span>
      <Time at={runs[0].started_at} />
    </Link>
  );
}
