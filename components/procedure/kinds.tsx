import clsx from 'clsx';
import { CircleHelp, Flag, type LucideIcon, PenLine, Split, Stamp, Terminal } from 'lucide-react';
import type { StepKind } from '@/lib/format/schema.ts';
import { type Tone, toned } from '../ui/tone.ts';
import type { StepView } from './steps.ts';

interface Look {
  label: string;
  icon: LucideIcon;
  tone: Tone;
}

const KINDS: Record<StepKind, Look> = {
  decision: { label: 'Decision', icon: CircleHelp, tone: 'violet' },
  execution: { label: 'Script', icon: Terminal, tone: 'info' },
  client_task: { label: 'Task', icon: PenLine, tone: 'warn' },
  router: { label: 'Router', icon: Split, tone: 'muted' },
  end: { label: 'End', icon: Flag, tone: 'ok' },
};

const APPROVAL: Look = { label: 'Approval', icon: Stamp, tone: 'accent' };

export const lookOf = ({ kind, isApproval }: { kind: StepKind; isApproval?: boolean }): Look =>
  isApproval ? APPROVAL : KINDS[kind];

export function KindIcon({ step }: { step: StepView }) {
  const { label, icon: Icon, tone } = lookOf(step);
  return (
    <span
      role="img"
      aria-label={label}
      title={label}
      style={toned(tone)}
      className={clsx(
        'grid size-6 shrink-0 place-items-center rounded-md',
        step.isApproval ? 'bg-(--tone) text-surface' : 'bg-(--fill)/15 text-(--tone)',
      )}
    >
      <Icon className={step.kind === 'router' ? 'size-3.5 rotate-180' : 'size-3.5'} />
    </span>
  );
}
