import { useMemo } from 'react';
import { useMe } from '../api/access.ts';
import type { Option } from '../ui/field.tsx';
import { Segments } from '../ui/tabs.tsx';
import { diffProcedures } from './diff.ts';
import { FileDiff } from './file-diff.tsx';
import { LostControls } from './lost-controls.tsx';
import { type DiffProps, MeaningDiff } from './meaning-diff.tsx';
import { ReplayDiff } from './replay-diff.tsx';

function useDiffViews(): Option[] {
  return [
    ['meaning', 'Meaning'],
    ['files', 'Files'],
    ...(useMe().can('replay.read') ? [['replay', 'Replay'] as const] : []),
  ];
}

export function DiffViewChoice({ view, onChange }: { view: string; onChange(view: string): void }) {
  return <Segments label="Compare as" value={view} options={useDiffViews()} onChange={onChange} />;
}

/** What a change does: to the procedure, to its files, or to the recorded runs. */
export function DiffView({ view, ...sides }: Omit<DiffProps, 'diff'> & { view: string }) {
  const { before, after } = sides;
  const diff = useMemo(() => diffProcedures(before, after), [before, after]);
  const Shown = view === 'files' ? FileDiff : view === 'replay' ? ReplayDiff : MeaningDiff;
  return (
    <div className="flex min-h-0 min-w-0 flex-1 flex-col">
      <div className="border-b p-3 empty:hidden">
        <LostControls before={before} after={after} />
      </div>
      <div className="flex min-h-0 flex-1 flex-col lg:flex-row">
        <Shown {...sides} diff={diff} />
      </div>
    </div>
  );
}
