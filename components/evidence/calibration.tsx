import { Gauge } from 'lucide-react';
import dynamic from 'next/dynamic';
import type { Calibration, ThresholdOption } from '@/lib/protocol/governance/calibration.ts';
import { distinctOptions } from '@/lib/protocol/governance/distinct-options.ts';
import { links } from '../shell/links.ts';
import { Badge } from '../ui/badge.tsx';
import { Empty } from '../ui/empty.tsx';
import { Select } from '../ui/field.tsx';
import { counted, percent } from '../ui/format.ts';
import { Link } from '../ui/link.tsx';
import { Notice } from '../ui/notice.tsx';
import { type Column, Table } from '../ui/table.tsx';
import { useUrlState } from '../ui/use-url-state.ts';
import { CalibrationChart } from './calibration-chart.tsx';

/** It brings a YAML parser, which the other queries' screens can do without. */
const SpotChecks = dynamic(() => import('./spot-checks.tsx'), { ssr: false });

const BOUNDS = [0.01, 0.02, 0.05, 0.1, 0.2].map((share) => [String(share), `Errors under ${percent(share)}`] as const);

export function ErrorBound() {
  const [{ max_error = '0.05' }, setUrl] = useUrlState<'max_error'>();
  return (
    <Select
      label="Error bound"
      value={max_error}
      options={BOUNDS}
      onChange={(chosen) => setUrl({ max_error: chosen })}
    />
  );
}

function Errors({ option: { passed, unchecked, errors, interval } }: { option: ThresholdOption }) {
  if (passed === 0) return '0';
  if (unchecked === passed) return <span className="text-muted">No evidence</span>;
  return (
    <>
      {errors.toLocaleString()}{' '}
      <span className="text-xs whitespace-nowrap text-muted">
        {interval ? `(${interval.map(percent).join(' to ')})` : `and ${unchecked.toLocaleString()} unchecked`}
      </span>
    </>
  );
}

const columnsFor = ({ threshold: now, suggestion }: Calibration): Column<ThresholdOption>[] => [
  {
    title: 'Threshold',
    cell: ({ threshold }) => (
      <span className="flex items-center gap-1.5 tabular-nums">
        {threshold.toLocaleString('en', { minimumFractionDigits: 2, maximumFractionDigits: 4 })}
        {threshold === now && <Badge>Now</Badge>}
        {threshold === suggestion?.threshold && <Badge tone="ok">Suggested</Badge>}
      </span>
    ),
  },
  { title: 'Reviews', right: true, cell: ({ reviews }) => reviews.toLocaleString() },
  { title: 'Let through', right: true, minor: true, cell: ({ passed }) => passed.toLocaleString() },
  { title: 'Their errors, estimated', right: true, cell: (option) => <Errors option={option} /> },
];

function Question({ row }: { row: Calibration }) {
  const { name, revision, step, question, model, answers, no_confidence, people, agents, suggestion, note } = row;
  const facts = [
    counted(answers, 'answer'),
    `${people.reviewed.toLocaleString()} reviewed by people`,
    agents.reviewed > 0 && `${agents.reviewed.toLocaleString()} settled by agents`,
    no_confidence > 0 && `${no_confidence.toLocaleString()} with no confidence`,
  ];
  return (
    <article aria-label={`${step} · ${question} · ${model}`} className="card space-y-4 p-4">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1 wrap-anywhere">
        <h4 className="font-semibold">
          <Link href={links.procedure(name, { revision, step })} className="hover:underline">
            {step} · {question}
          </Link>
        </h4>
        <code className="text-xs text-muted">{model}</code>
        <p className="text-xs text-muted md:ml-auto">{facts.filter(Boolean).join(' · ')}</p>
      </div>
      <Notice tone={suggestion ? 'ok' : 'info'}>{note}</Notice>
      <div className="grid items-start gap-x-8 gap-y-4 xl:grid-cols-2">
        <div className="min-w-0 space-y-3">
          <CalibrationChart row={row} />
          {row.run_ids.length > 0 && (
            <p className="flex flex-wrap gap-x-3 gap-y-1 text-xs text-muted">
              Lately overridden in
              {row.run_ids.map((id) => (
                <Link key={id} href={links.run(id, { step })} className="link font-mono">
                  {id.slice(0, 8)}
                </Link>
              ))}
            </p>
          )}
        </div>
        <div className="min-w-0 space-y-2">
          <p className="caption">What each threshold{row.type === 'noul' && ', a margin above 50%,'} would have done</p>
          <Table
            label={`Thresholds for ${question}`}
            columns={columnsFor(row)}
            rows={distinctOptions(row)}
            keyOf={({ threshold }) => threshold}
          />
        </div>
      </div>
    </article>
  );
}

export function Calibrations({ rows }: { rows: readonly Calibration[] }) {
  if (rows.length === 0) {
    return (
      <Empty icon={Gauge} title="No model has answered">
        Once a model decides in these runs, this shows how far its confidence can be trusted.
      </Empty>
    );
  }
  return [...Map.groupBy(rows, ({ name }) => name)].map(([name, questions]) => (
    <section key={name} aria-label={name} className="space-y-3 pt-2">
      <div className="flex flex-wrap items-center justify-between gap-2">
        <h3 className="font-semibold wrap-anywhere">{name}</h3>
        <SpotChecks name={name} />
      </div>
      {questions.map((row) => (
        <Question key={[row.step, row.question, row.model].join(' ')} row={row} />
      ))}
    </section>
  ));
}
