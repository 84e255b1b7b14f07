import type { RunRecord } from '@/lib/protocol/runs/runs.ts';
import { links } from '../shell/links.ts';
import { CopyButton } from '../ui/copy.tsx';
import { shortRevision } from '../ui/format.ts';
import { Link } from '../ui/link.tsx';
import { Time } from '../ui/time.tsx';

export function RunByline({ run: { run_id, name, revision, started_by, started_at, parent } }: { run: RunRecord }) {
  return (
    <div className="flex flex-wrap items-center gap-x-3 text-muted">
      <span>
        Started by {started_by.name} <Time at={started_at} />, on revision{' '}
        <Link className="link font-mono text-xs" href={links.procedure(name, { revision })}>
          {shortRevision(revision)}
        </Link>
      </span>
      {parent && (
        <span>
          Forked from{' '}
          <Link className="link font-mono text-xs" href={links.run(parent.run_id, { step: parent.step })}>
            {parent.run_id.slice(0, 8)}
          </Link>{' '}
          at {parent.step}
        </span>
      )}
      <span className="flex items-center">
        <code className="text-xs">{run_id}</code>
        <CopyButton text={run_id} what="the run's id" />
      </span>
    </div>
  );
}
