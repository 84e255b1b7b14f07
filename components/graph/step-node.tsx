import { Handle, type Node, type NodeProps, Position } from '@xyflow/react';
import clsx from 'clsx';
import { ArrowDown, ArrowUp } from 'lucide-react';
import { KindIcon } from '../procedure/kind-icon.tsx';
import { isPill, STEP_KINDS, stepLook } from '../procedure/kinds.ts';
import type { StepView } from '../procedure/steps.ts';
import { toned } from '../ui/tone.ts';
import type { Route } from './layout.ts';
import type { StepMark } from './marks.ts';

/** With no step, it is the run's input. */
export type StepNodeType = Node<{ step?: StepView; mark?: StepMark; isSelected: boolean }, 'step'>;
export type SignpostNodeType = Node<{ route: Route }, 'signpost'>;

function stepCaption(step: StepView): string {
  if (step.isApproval) return 'Approval · 2nd person';
  return STEP_KINDS[step.kind].caption?.(step) ?? stepLook(step).label;
}

function Step({ step, mark = {}, isSelected }: StepNodeType['data'] & { step: StepView }) {
  const isSmall = isPill(step);
  // Its name repeats the visible text in order, so that voice control can find it. A pill shows its kind as an icon.
  const label = isSmall ? [step.name, mark.note, stepLook(step).label] : [step.name, stepCaption(step), mark.note];
  return (
    <button
      type="button"
      aria-label={label.filter(Boolean).join(', ')}
      aria-pressed={isSelected}
      aria-current={mark.current && 'step'}
      title={step.description ?? undefined}
      style={toned(mark.tone ?? 'muted')}
      className={clsx(
        'relative flex size-full items-center gap-2 border text-left',
        isSmall ? 'rounded-full pr-3 pl-1.5 [&>[role=img]]:rounded-full' : 'rounded-lg px-2.5',
        mark.faded
          ? 'border-dashed border-edge/70 bg-canvas text-muted [&>[role=img]]:grayscale'
          : 'bg-surface shadow-xs',
        !mark.faded && (mark.tone ? 'border-(--fill)' : 'border-edge/60 hover:border-edge'),
        mark.current && 'ring-4 ring-(--fill)/25',
        isSelected && 'outline-2 outline-offset-2 outline-accent',
      )}
    >
      <KindIcon step={step} />
      <span className="min-w-0">
        <span className="block truncate leading-4.5 font-medium">{step.name}</span>
        {!isSmall && <span className="block truncate text-[11px]/4 text-muted">{stepCaption(step)}</span>}
      </span>
      {mark.note && (
        <span className="absolute -top-2 -right-2 rounded-full bg-(--tone) px-1.5 text-[10px]/4 font-semibold text-surface">
          {mark.note}
        </span>
      )}
    </button>
  );
}

/** React Flow draws no edge without handles, although the layout says where each one runs. */
const Handles = () => (
  <>
    <Handle type="target" position={Position.Top} className="invisible" />
    <Handle type="source" position={Position.Bottom} className="invisible" />
  </>
);

const PILL = 'caption flex size-full items-center justify-center gap-1 rounded-full border bg-hover px-2';

export function StepNode({ data: { step, ...rest } }: NodeProps<StepNodeType>) {
  return (
    <>
      {step ? <Step step={step} {...rest} /> : <span className={PILL}>input</span>}
      <Handles />
    </>
  );
}

/** Stands in for a step that is too far away to draw a line to. */
export function SignpostNode({ data: { route } }: NodeProps<SignpostNodeType>) {
  const Arrow = route.isLoop ? ArrowUp : ArrowDown;
  return (
    <>
      <button type="button" aria-label={`Go to ${route.to}`} className={`${PILL} hover:border-edge`}>
        <Arrow className="size-3" /> <span className="truncate">{route.to}</span>
      </button>
      <Handles />
    </>
  );
}
