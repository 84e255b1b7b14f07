import type { ReactNode } from 'react';
import { type Tone, toned } from './tone.ts';

export function Badge({ tone = 'muted', children }: { tone?: Tone; children: ReactNode }) {
  return (
    <span
      style={toned(tone)}
      className="inline-flex h-5 shrink-0 items-center gap-1 rounded bg-(--fill)/12 px-1.5 align-middle font-sans text-xs font-medium whitespace-nowrap text-(--tone) [&>svg]:size-3"
    >
      {children}
    </span>
  );
}
