import { useQuery } from '@tanstack/react-query';
import { useMemo, useState } from 'react';
import type { ReplayReport } from '@/lib/protocol/evidence/replay.ts';
import { DEFAULT_WINDOW } from '../api/governance.ts';
import { OUTCOMES, ReplayFindings, ReplayWindow } from '../evidence/replay.tsx';
import { replayQuery } from '../evidence/replay-query.ts';
import { Graph } from '../graph/graph.tsx';
import type { StepMark } from '../graph/marks.ts';
import { Select } from '../ui/field.tsx';
import { counted, shortRevision } from '../ui/format.ts';
import { Loaded } from '../ui/loaded.tsx';
import { Pane } from '../ui/pane.tsx';
import { useUrlState } from '../ui/use-url-state.ts';
import { diffGraph } from './diff-graph.ts';
import type { DiffProps } from './meaning-diff.tsx';

/** How many runs stop being the same at each step. */
function replayMarks(report: ReplayReport | undefined): Map<string, StepMark> {
  const byStep = Map.groupBy(report?.changes ?? [], ({ step }) => step);
  return new Map(
    [...byStep].map(([step, changes]) => {
      const worst = changes.some(({ outcome }) => outcome === 'diverged') ? 'diverged' : 'undetermined';
      return [step, { tone: OUTCOMES[worst].tone, note: counted(changes.length, 'run') }];
    }),
  );
}

export function ReplayDiff({ before, after, diff, unpublished }: DiffProps) {
  const [{ window = String(DEFAULT_WINDOW), runs = 'all' }, setUrl] = useUrlState<'window' | 'runs'>();
  const [selected, setSelected] = useState<string>();
  const runsRevision = runs === 'base' ? before.revision : undefined;
  const replay = useQuery(replayQuery({ id: after.id, upload: unpublished?.upload }, window, runsRevision));
  const graph = useMemo(() => diffGraph(before, after, diff), [before, after, diff]);
  const marks = useMemo(() => replayMarks(replay.data), [replay.data]);
  return (
    <>
      <Pane label="Replay" className="space-y-4 p-4 lg:w-112 lg:border-r">
        <div className="flex flex-wrap gap-2">
          <ReplayWindow value={window} onChange={(chosen) => setUrl({ window: chosen })} />
          <Select
            label="Runs of"
            value={runs}
            options={[
              ['all', 'Of any revision'],
              ['base', `Of ${shortRevision(before.revision)} alone`],
            ]}
            onChange={(chosen) => setUrl({ runs: chosen })}
          />
        </div>
        <Loaded query={replay}>{(report) => <ReplayFindings report={report} selected={selected} />}</Loaded>
      </Pane>
      <Graph
        steps={graph.steps}
        marks={{ ...graph.marks, step: (name) => marks.get(name) }}
        selected={selected}
        focus={replay.data?.changes[0]?.step}
        onSelect={setSelected}
      />
    </>
  );
}
