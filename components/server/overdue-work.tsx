import { useQuery } from '@tanstack/react-query';
import type { DueRecord } from '@/lib/protocol/runs/due-work.ts';
import { overdueQuery } from '../api/runs.ts';
import { links } from '../shell/links.ts';
import { Link } from '../ui/link.tsx';
import { Section } from '../ui/page.tsx';
import { type Column, Table } from '../ui/table.tsx';
import { Time } from '../ui/time.tsx';

const WORK: Record<DueRecord['kind'], string> = { lapse: 'End a lapsed lease' };

const COLUMNS: Column<DueRecord>[] = [
  {
    title: 'Run',
    cell: ({ run_id }) => (
      <Link href={links.run(run_id)} className="font-mono">
        {run_id}
      </Link>
    ),
  },
  { title: 'Work', cell: ({ kind }) => WORK[kind], minor: true },
  { title: 'Due', cell: ({ due_at }) => <Time at={due_at} /> },
  { title: 'Attempts', cell: ({ attempts }) => attempts, right: true, minor: true },
  { title: 'Last error', cell: ({ error }) => error },
];

/** Nothing, on a healthy store. */
export function OverdueWork() {
  const { data } = useQuery(overdueQuery);
  if (!data?.overdue) return null;
  return (
    <Section title={`Overdue work (${data.overdue})`}>
      <Table
        label="Overdue work"
        columns={COLUMNS}
        rows={data.items}
        keyOf={({ run_id, kind, version }) => `${run_id} ${kind} ${version}`}
      />
    </Section>
  );
}
