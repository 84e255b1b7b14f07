import { CircleHelp, Flag, type LucideIcon, PenLine, Split, Terminal } from 'lucide-react';
import type { StepKind } from '@/lib/format/schema.ts';
import { type Tone, toned } from '../ui/tone.ts';

export const KINDS: Record<StepKind, { label: string; icon: LucideIcon; tone: Tone }> = {
  decision: { label: 'Decision', icon: CircleHelp, tone: 'violet' },
  execution: { label: 'Script', icon: Terminal, tone: 'info' },
  client_task: { label: 'Task', icon: PenLine, tone: 'warn' },
  router: { label: 'Router', icon: Split, tone: 'muted' },
  end: { label: 'End', icon: Flag, tone: 'ok' },
};

export function KindIcon({ kind }: { kind: StepKind }) {
  const { label, icon: Icon, tone } = KINDS[kind];
  return (
    <span
      role="img"
      aria-label={label}
      title={label}
      style={toned(tone)}
      className="grid size-6 shrink-0 place-items-center rounded-md bg-(--fill)/15 text-(--tone)"
    >
      <Icon className={kind === 'router' ? 'size-3.5 rotate-180' : 'size-3.5'} />
    </span>
  );
}
