import clsx from 'clsx';
import type { ReactNode } from 'react';
import { completedBy } from '@/lib/format/steps.ts';
import { KindIcon } from '../procedure/kind-icon.tsx';
import { STEP_KINDS } from '../procedure/kinds.ts';
import type { StepView } from '../procedure/steps.ts';
import { duration } from '../ui/format.ts';
import { displayText } from '../ui/values.tsx';
import { AttemptDetails, attemptOutput, modelAttribution } from './attempt-details.tsx';
import type { Attempt } from './timeline.ts';

export const WAITING_BAR = 'bg-edge';
export const WORKING_BAR = 'bg-info-fill';
const LONGEST_PREVIEW = 120;

function previewText(attempt: Attempt, { kind }: StepView): string {
  const { ending } = attempt;
  if (!ending) return attempt.claim ? 'running' : 'waiting';
  if (ending.type !== 'step')
    return ending.type === 'cancel' ? 'cancelled' : `failed: ${ending.payload.failure.message}`;
  const { summary } = STEP_KINDS[kind];
  if (summary) return summary(ending.payload.result);
  const output = Object.entries(attemptOutput(attempt) ?? {});
  return output.map(([key, value]) => `${key}: ${displayText(value).slice(0, LONGEST_PREVIEW)}`).join(' · ');
}

function answeredBy(attempt: Attempt, { kind }: StepView): string | undefined {
  const model = modelAttribution(attempt);
  if (model && !model.reviewed) return model.model ?? 'a model';
  return completedBy({ kind }) === 'answer' ? attempt.ending?.actor.name : undefined;
}

interface Props {
  runId: string;
  attempt: Attempt;
  step: StepView;
  /** The whole run's, which the bar is drawn against. */
  span: { from: number; to: number };
  isOpen: boolean;
  onToggle(): void;
  /** Under its details. */
  children?: ReactNode;
}

export function AttemptRow({ runId, attempt, step, span, isOpen, onToggle, children }: Props) {
  const { from, workFrom, to, ending } = attempt;
  const share = (ms: number): string => `${(100 * ms) / Math.max(1, span.to - span.from)}%`;
  const failed = ending?.type === 'failure';
  return (
    <li aria-label={step.name}>
      <button
        type="button"
        data-row
        data-attempt={attempt.id}
        aria-expanded={isOpen}
        onClick={onToggle}
        className="flex h-10 w-full items-center gap-2 px-3 text-left -outline-offset-2 hover:bg-hover/60"
      >
        <KindIcon step={step} />
        <span className="min-w-0 flex-1 truncate">
          <span className="mr-2 font-medium">{step.name}</span>
          <span className={clsx('text-xs', failed ? 'text-bad' : 'text-muted')}>{previewText(attempt, step)}</span>
        </span>
        <span className="max-w-32 truncate text-xs text-muted max-sm:hidden">{answeredBy(attempt, step)}</span>
        <span className="flex h-2 w-1/6 shrink-0 rounded-xs bg-hover sm:w-1/5">
          <span style={{ width: share(from - span.from) }} />
          {workFrom > from && (
            <span className={`min-w-0.5 rounded-xs ${WAITING_BAR}`} style={{ width: share(workFrom - from) }} />
          )}
          {to > workFrom && (
            <span
              className={clsx('min-w-0.5 rounded-xs', failed ? 'bg-bad-fill' : WORKING_BAR)}
              style={{ width: share(to - workFrom) }}
            />
          )}
        </span>
        <span className="w-13 shrink-0 text-right text-xs text-muted tabular-nums">
          {attempt.isInherited ? 'inherited' : to > from && duration(to - from)}
        </span>
      </button>
      {isOpen && <AttemptDetails runId={runId} attempt={attempt} step={step} />}
      {isOpen && children}
    </li>
  );
}
