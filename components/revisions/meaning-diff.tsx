import clsx from 'clsx';
import { ArrowRight, Equal } from 'lucide-react';
import { useMemo, useState } from 'react';
import type { ProcedureInfo, PublishRequest } from '@/lib/protocol/catalog/catalog.ts';
import { Graph } from '../graph/graph.tsx';
import { KindIcon } from '../procedure/kind-icon.tsx';
import { Badge } from '../ui/badge.tsx';
import { Empty } from '../ui/empty.tsx';
import { Pane } from '../ui/pane.tsx';
import { type Change, changeKind, type Diff } from './diff.ts';
import { CHANGE_TONES, diffGraph } from './diff-graph.ts';

export interface DiffProps {
  before: ProcedureInfo;
  after: ProcedureInfo;
  diff: Diff;
  /** Where `after` is not published: what the server cannot be asked for. */
  unpublished?: { upload: PublishRequest; displayText(path: string): string | null };
}

const SIDE = 'rounded px-1.5 whitespace-pre-line';

function Changes({ changes }: { changes: readonly Change[] }) {
  return (
    <ul className="space-y-2 border-t px-3 py-2 wrap-anywhere empty:hidden">
      {changes.map(({ subject, was, now }) => (
        <li key={subject}>
          <p className="caption mb-0.5">{subject}</p>
          <p className="flex flex-wrap items-center gap-1">
            {was !== undefined && <del className={`${SIDE} bg-bad-fill/12 text-bad decoration-bad/50`}>{was}</del>}
            {changeKind({ was, now }) === 'changed' && <ArrowRight className="size-3.5 text-muted" />}
            {now !== undefined && <ins className={`${SIDE} bg-ok-fill/12 text-ok no-underline`}>{now}</ins>}
          </p>
        </li>
      ))}
    </ul>
  );
}

const scrollTo = (element: HTMLElement | null): void => void element?.scrollIntoView({ block: 'nearest' });

export function MeaningDiff({ before, after, diff }: DiffProps) {
  const [selected, setSelected] = useState<string>();
  const graph = useMemo(() => diffGraph(before, after, diff), [before, after, diff]);
  return (
    <>
      <Pane label="Changes" className="space-y-3 p-4 lg:w-96 lg:border-r">
        {diff.steps.length + diff.procedure.length === 0 && (
          <Empty icon={Equal} title="The procedure is the same">
            Its steps, branches, thresholds and types have not changed.
          </Empty>
        )}
        {diff.steps.map(({ step, kind, changes }) => (
          <div
            key={step.name}
            ref={step.name === selected ? scrollTo : undefined}
            className={clsx('card', step.name === selected && 'border-accent')}
          >
            <button
              type="button"
              onClick={() => setSelected(step.name)}
              className="flex w-full items-center gap-2 px-3 py-2 text-left"
            >
              <KindIcon step={step} />
              <span className="flex-1 font-medium wrap-anywhere">{step.name}</span>
              <Badge tone={CHANGE_TONES[kind]}>{kind}</Badge>
            </button>
            <Changes changes={changes} />
          </div>
        ))}
        {diff.procedure.length > 0 && (
          <div className="card">
            <p className="px-3 py-2 font-medium">The whole procedure</p>
            <Changes changes={diff.procedure} />
          </div>
        )}
      </Pane>
      <Graph {...graph} selected={selected} focus={diff.steps[0]?.step.name} onSelect={setSelected} />
    </>
  );
}
