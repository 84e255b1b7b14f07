import { useQuery } from '@tanstack/react-query';
import clsx from 'clsx';
import { ArrowRight } from 'lucide-react';
import { useMemo, useState } from 'react';
import type { ReplayReport } from '@/lib/protocol/evidence/replay.ts';
import { type ChangeGroup, groupChanges } from '@/lib/protocol/evidence/replay-groups.ts';
import { DEFAULT_WINDOW, WINDOWS } from '../api/governance.ts';
import { links } from '../shell/links.ts';
import { Badge } from '../ui/badge.tsx';
import { Button } from '../ui/button.tsx';
import { Select } from '../ui/field.tsx';
import { counted } from '../ui/format.ts';
import { Link } from '../ui/link.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Section } from '../ui/page.tsx';
import { toned } from '../ui/tone.ts';
import { type Candidate, replayQuery } from './replay-query.ts';

export const OUTCOMES = {
  same: { label: 'Same', tone: 'ok' },
  diverged: { label: 'Diverged', tone: 'warn' },
  undetermined: { label: 'Undetermined', tone: 'violet' },
} as const;
const ORDER = Object.keys(OUTCOMES) as (keyof typeof OUTCOMES)[];
const RUNS_AT_FIRST = 4;
const MORE_RUNS = 40;

function Shares({ report }: { report: ReplayReport }) {
  return (
    <div className="space-y-2">
      <dl className="grid grid-cols-3 gap-3">
        {ORDER.map((outcome) => (
          <div key={outcome} style={toned(OUTCOMES[outcome].tone)}>
            <dt className="caption flex items-center gap-1.5">
              <span className="size-2 shrink-0 rounded-xs bg-(--fill)" />
              {OUTCOMES[outcome].label}
            </dt>
            <dd className="text-2xl font-semibold tracking-tight tabular-nums">{report[outcome].toLocaleString()}</dd>
          </div>
        ))}
      </dl>
      <div className="flex h-1.5 gap-px overflow-hidden rounded-full">
        {ORDER.filter((outcome) => report[outcome] > 0).map((outcome) => (
          <span
            key={outcome}
            style={{ ...toned(OUTCOMES[outcome].tone), flexGrow: report[outcome] }}
            className="min-w-1 bg-(--fill)"
          />
        ))}
      </div>
    </div>
  );
}

function Group({ group, isSelected }: { group: ChangeGroup; isSelected: boolean }) {
  const { outcome, step, was, now, run_ids } = group;
  const [most, setMost] = useState(RUNS_AT_FIRST);
  return (
    <li className={clsx('card space-y-1.5 px-3 py-2 wrap-anywhere', isSelected && 'border-accent')}>
      <p className="flex items-start justify-between gap-2">
        <span>
          <b className="font-semibold">{counted(run_ids.length, 'run')}</b> at <b className="font-semibold">{step}</b>
        </span>
        <Badge tone={OUTCOMES[outcome].tone}>{OUTCOMES[outcome].label}</Badge>
      </p>
      {outcome === 'diverged' ? (
        <p className="flex flex-wrap items-center gap-x-1.5">
          <del className="text-muted">{was}</del>
          <ArrowRight className="size-3.5 text-muted" />
          <ins className="no-underline">{now}</ins>
        </p>
      ) : (
        <p>What was recorded cannot be reused: {now}.</p>
      )}
      <p className="flex flex-wrap items-center gap-x-3 gap-y-1">
        {run_ids.slice(0, most).map((id) => (
          // In a tab of its own, so that a dialog stays open behind it.
          <Link key={id} href={links.run(id, { step })} target="_blank" className="link font-mono text-xs">
            {id.slice(0, 8)}
          </Link>
        ))}
        {run_ids.length > most && (
          <Button variant="quiet" small className="-mx-2 -my-1" onClick={() => setMost(most + MORE_RUNS)}>
            {(run_ids.length - most).toLocaleString()} more
          </Button>
        )}
      </p>
    </li>
  );
}

export function ReplayFindings({ report, selected }: { report: ReplayReport; selected?: string }) {
  const groups = useMemo(() => groupChanges(report), [report]);
  if (report.runs === 0) return <p className="py-6 text-center text-muted">There are no recorded runs to replay.</p>;
  return (
    <div className="space-y-3">
      <Shares report={report} />
      <p className="text-xs text-muted">
        {counted(report.runs, 'recorded run')}. No script was run, and no model was asked.
      </p>
      <ul aria-label="Runs that would change" className="space-y-2 empty:hidden">
        {groups.map((group) => (
          <Group
            key={[group.outcome, group.step, group.was, group.now].join('\n')}
            group={group}
            isSelected={group.step === selected}
          />
        ))}
      </ul>
    </div>
  );
}

export const ReplayWindow = (props: { value: string; onChange(window: string): void }) => (
  <Select label="Runs to replay" options={WINDOWS} {...props} />
);

/** For a dialog whose act would put the candidate in force. */
export function ReplaySection(candidate: Candidate) {
  const [window, setWindow] = useState(String(DEFAULT_WINDOW));
  const replay = useQuery(replayQuery(candidate, window));
  return (
    <div className="border-t pt-4">
      <Section title="What it would have changed" actions={<ReplayWindow value={window} onChange={setWindow} />}>
        <Loaded query={replay}>{(report) => <ReplayFindings report={report} />}</Loaded>
      </Section>
    </div>
  );
}
