import type { RunSummary } from '@/lib/protocol/runs/runs.ts';
import { AWAITING, StatusBadge } from '../runs/status.tsx';
import { links } from '../shell/links.ts';
import { duration, shortRevision } from '../ui/format.ts';
import { Link } from '../ui/link.tsx';
import { type Column, Table } from '../ui/table.tsx';
import { Time } from '../ui/time.tsx';

const COLUMNS: Column<RunSummary>[] = [
  { title: 'Status', cell: ({ status }) => <StatusBadge status={status} /> },
  {
    title: 'Procedure',
    cell: ({ run_id, name }) => (
      <Link
        data-row
        href={links.run(run_id)}
        className="font-medium outline-none wrap-anywhere after:absolute after:inset-0 after:-outline-offset-2 after:outline-accent focus-visible:after:outline-2"
      >
        {name}
      </Link>
    ),
  },
  {
    title: 'Stands at',
    minor: true,
    cell: ({ status, step, awaiting }) =>
      status !== 'done' && (
        <>
          {step} <span className="ml-1 text-xs text-muted">{awaiting && AWAITING[awaiting]}</span>
        </>
      ),
  },
  {
    title: 'Run',
    minor: true,
    cell: ({ run_id }) => (
      <code className="text-xs text-muted" title={run_id}>
        {run_id.slice(0, 8)}
      </code>
    ),
  },
  {
    title: 'Revision',
    minor: true,
    cell: ({ revision }) => <code className="text-xs text-muted">{shortRevision(revision)}</code>,
  },
  { title: 'Started by', minor: true, cell: ({ started_by }) => started_by.name },
  { title: 'Steps', minor: true, right: true, cell: ({ steps }) => steps },
  {
    title: 'Took',
    minor: true,
    right: true,
    cell: (run) => !run.awaiting && duration(Date.parse(run.updated_at) - Date.parse(run.started_at)),
  },
  {
    title: 'Started',
    right: true,
    cell: ({ started_at }) => (
      <span className="relative text-muted">
        <Time at={started_at} />
      </span>
    ),
  },
];

export const RunTable = ({ runs }: { runs: readonly RunSummary[] }) => (
  <Table label="Runs" columns={COLUMNS} rows={runs} keyOf={({ run_id }) => run_id} />
);
