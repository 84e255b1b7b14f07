import type { ReactElement } from 'react';
import type { RevisionInfo } from '@/lib/protocol/catalog/catalog.ts';
import { useMe } from '../api/access.ts';
import type { LoggedRun } from '../api/runs.ts';
import { KindIcon } from '../procedure/kind-icon.tsx';
import { type StepView, stepNamed } from '../procedure/steps.ts';
import { AwaitingBadge, isOver, StatusBadge } from '../runs/status.tsx';
import { Notice } from '../ui/notice.tsx';
import { Values } from '../ui/values.tsx';
import { ApprovalPause } from './approval-pause.tsx';
import { DecisionPause } from './decision-pause.tsx';
import { FailurePause } from './failure-pause.tsx';
import type { PauseProps } from './pause-props.ts';
import { ReviewPause } from './review-pause.tsx';
import { ScriptPause } from './script-pause.tsx';
import { TaskPause } from './task-pause.tsx';
import { useAnswer } from './use-answer.ts';

function renderPause(props: Omit<PauseProps<never>, 'pause'>, onAnswered?: () => void): ReactElement {
  const { pause } = props.run;
  if ('approval' in pause && pause.approval)
    return <ApprovalPause {...props} pause={pause} approval={pause.approval} onAnswered={onAnswered} />;
  switch (pause.kind) {
    case 'decision':
      return <DecisionPause {...props} pause={pause} />;
    case 'review':
      return <ReviewPause {...props} pause={pause} />;
    case 'client_task':
      return <TaskPause {...props} pause={pause} />;
    case 'execute':
      return <ScriptPause {...props} pause={pause} />;
    case 'error':
      return <FailurePause {...props} pause={pause} />;
    case 'done':
      return <Values values={pause.state} />;
  }
}

interface Props {
  run: LoggedRun;
  info: RevisionInfo;
  onAnswered?(): void;
}

function Card({ run, info, onAnswered }: Props) {
  const allowed = useMe().can('run.answer', run);
  const answering = useAnswer(run, onAnswered);
  const step = stepNamed(info, run.step) as StepView;
  return (
    <section aria-label="Current step" className="card shadow-xs">
      <div className="flex flex-wrap items-center gap-x-2.5 gap-y-1 border-b px-4 py-3 wrap-anywhere">
        <KindIcon step={step} />
        <h2 className="flex-1 font-semibold">{run.status === 'done' ? 'Result' : step.name}</h2>
        {run.awaiting ? <AwaitingBadge awaiting={run.awaiting} /> : <StatusBadge status={run.status} />}
        <p className="basis-full text-muted empty:hidden">{step.description}</p>
      </div>
      <div className="space-y-4 p-4">
        {renderPause({ run, step, answering: allowed ? answering : undefined }, onAnswered)}
        {!allowed && !isOver(run) && run.status !== 'running' && run.awaiting !== 'approval' && (
          <Notice tone="info">This waits for {run.started_by.name}, or for someone with the review scope.</Notice>
        )}
      </div>
    </section>
  );
}

/** Where a run stands, and the form that moves it on. What was typed for one pause never carries over to another. */
export const PauseCard = (props: Props) => <Card key={`${props.run.run_id}:${props.run.version}`} {...props} />;
