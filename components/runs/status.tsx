import { Ban, Check, Clock, LoaderCircle, type LucideIcon, X } from 'lucide-react';
import type { Awaited, RunStatus } from '@/lib/engine/run.ts';
import type { RunRecord } from '@/lib/protocol/runs/runs.ts';
import { Badge } from '../ui/badge.tsx';
import type { Tone } from '../ui/tone.ts';

export const STATUSES: Record<RunStatus, { label: string; icon: LucideIcon; tone: Tone }> = {
  done: { label: 'Done', icon: Check, tone: 'ok' },
  running: { label: 'Running', icon: LoaderCircle, tone: 'info' },
  paused: { label: 'Paused', icon: Clock, tone: 'warn' },
  failed: { label: 'Failed', icon: X, tone: 'bad' },
  cancelled: { label: 'Cancelled', icon: Ban, tone: 'muted' },
};

export const AWAITING: Record<Awaited, string> = {
  decision: 'Decision',
  review: 'Review',
  client_task: 'Task',
  approval: 'Approval',
  claim: 'Script waiting',
  script: 'Script running',
};

const AWAITING_TONES: Partial<Record<Awaited, Tone>> = { decision: 'violet', client_task: 'warn', approval: 'accent' };

export const AwaitingBadge = ({ awaiting }: { awaiting: Awaited }) => (
  <Badge tone={AWAITING_TONES[awaiting] ?? 'info'}>{AWAITING[awaiting]}</Badge>
);

export function StatusBadge({ status }: { status: RunStatus }) {
  const { label, icon: Icon, tone } = STATUSES[status];
  return (
    <Badge tone={tone}>
      <Icon /> {label}
    </Badge>
  );
}

export const isOver = ({ pause }: RunRecord): boolean =>
  pause.kind === 'done' || (pause.kind === 'error' && !pause.resumable);
