import { CircleAlert, CircleCheck, Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { toned } from './tone.ts';

const ICONS = { info: Info, ok: CircleCheck, warn: TriangleAlert, bad: CircleAlert };

export function Notice({ tone, children }: { tone: keyof typeof ICONS; children: ReactNode }) {
  const Icon = ICONS[tone];
  return (
    <div
      role={tone === 'bad' ? 'alert' : 'status'}
      style={toned(tone)}
      className="flex gap-2 rounded-md border border-(--fill)/35 bg-(--fill)/8 px-3 py-2"
    >
      <Icon className="mt-0.5 text-(--tone)" />
      <div className="min-w-0 flex-1 space-y-2 wrap-anywhere">{children}</div>
    </div>
  );
}

export const ErrorNotice = ({ error }: { error: Error | null }) => error && <Notice tone="bad">{error.message}</Notice>;
