import { FileMinus, FilePlus, FileQuestion, Trash2, Undo2 } from 'lucide-react';
import dynamic from 'next/dynamic';
import { useMemo, useState } from 'react';
import { isError, SKILL_MD } from '@/lib/format/issues.ts';
import type { Position } from '@/lib/format/read/text.ts';
import type { ProcedureInfo } from '@/lib/protocol/catalog/catalog.ts';
import { Graph } from '../graph/graph.tsx';
import { changeKind, diffProcedures } from '../revisions/diff.ts';
import { CHANGE_TONES, diffGraph } from '../revisions/diff-graph.ts';
import { FileBrowser } from '../source/file-browser.tsx';
import { firstLine } from '../source/first-line.ts';
import { Badge } from '../ui/badge.tsx';
import { IconButton } from '../ui/button.tsx';
import { Empty } from '../ui/empty.tsx';
import { Skeleton } from '../ui/loaded.tsx';
import { useUrlState } from '../ui/use-url-state.ts';
import { ConfirmLoss } from './confirm-loss.tsx';
import type { Edits } from './draft.ts';
import { type Checked, type Files, placeOfStep, textAt } from './draft-files.ts';
import { NewFileDialog } from './new-file.tsx';
import { Problems } from './problems.tsx';

const MonacoEditor = dynamic(() => import('./monaco-editor.tsx'), { ssr: false, loading: Skeleton });

const LOSSES = {
  remove: { title: 'Remove this file?', act: 'Remove' },
  restore: { title: 'Put this file back as it was?', act: 'Put it back' },
};

interface Props {
  before: ProcedureInfo;
  base: Files;
  edits: Edits;
  checked: Checked;
  /** Null removes the file, and undefined puts it back. */
  onEdit(path: string, text: string | null | undefined): void;
}

/** While the draft has errors, the last valid procedure stays on show. */
function LiveGraph({
  before,
  checked: { info },
  onSelect,
}: Pick<Props, 'before' | 'checked'> & { onSelect(step: string): void }) {
  const [after, setAfter] = useState(info ?? before);
  if (info && info !== after) setAfter(info);
  const { steps, marks } = useMemo(() => diffGraph(before, after, diffProcedures(before, after)), [before, after]);
  // A new array is laid out and framed afresh, which an edit that leaves the steps alone should not cause.
  const [drawn, setDrawn] = useState(steps);
  if (steps !== drawn && JSON.stringify(steps) !== JSON.stringify(drawn)) setDrawn(steps);
  return (
    <div className="relative flex flex-col lg:w-[32%] lg:border-l">
      <Graph steps={drawn} marks={marks} onSelect={(step) => step && onSelect(step)} />
      {!info && (
        <p className="card absolute top-3 left-3 px-2 py-1 text-xs text-muted shadow-xs">As it was when last valid</p>
      )}
    </div>
  );
}

export function Workbench({ before, base, edits, checked, onEdit }: Props) {
  const [url, setUrl] = useUrlState<'file'>();
  const [jump, setJump] = useState<Position & { path: string }>();
  const [asking, setAsking] = useState<'add' | 'remove' | 'restore'>();
  const paths = [...new Set([SKILL_MD, ...[...base.keys(), ...edits.keys()].sort()])];
  const path = paths.find((each) => each === url.file) ?? SKILL_MD;
  const published = useMemo(() => textAt(base, path), [base, path]);
  const issues = useMemo(() => checked.issues.filter((issue) => issue.path === path), [checked, path]);
  const text = edits.has(path) ? edits.get(path) : published;
  const isRemoved = edits.get(path) === null;

  function open(file: string, at?: Position): void {
    setUrl({ file: file === SKILL_MD ? undefined : file });
    setJump(at && { ...at, path: file });
  }

  function renderBadge(file: string) {
    if (checked.issues.some((issue) => issue.path === file && isError(issue))) return <Badge tone="bad">errors</Badge>;
    const kind = changeKind({ was: base.get(file)?.path, now: edits.get(file) ?? undefined });
    return edits.has(file) && <Badge tone={CHANGE_TONES[kind]}>{kind}</Badge>;
  }

  return (
    <>
      <FileBrowser
        files={paths.map((file) => ({ path: file, badge: renderBadge(file) }))}
        current={path}
        onOpen={open}
        actions={
          <>
            {edits.has(path) && base.has(path) && (
              <IconButton
                icon={Undo2}
                label="Put this file back"
                onClick={() => (isRemoved ? onEdit(path, undefined) : setAsking('restore'))}
              />
            )}
            {path !== SKILL_MD && !isRemoved && (
              <IconButton
                icon={Trash2}
                label="Remove this file"
                onClick={() => (edits.get(path) ? setAsking('remove') : onEdit(path, null))}
              />
            )}
            <IconButton icon={FilePlus} label="New file" onClick={() => setAsking('add')} />
          </>
        }
      >
        <div className="absolute inset-0 flex flex-col">
          <div className="relative flex min-h-0 flex-1">
            {typeof text === 'string' ? (
              <MonacoEditor
                {...{ path, text, issues }}
                firstLine={firstLine(path, text)}
                jump={jump?.path === path ? jump : undefined}
                onChange={(typed) => onEdit(path, typed)}
              />
            ) : isRemoved ? (
              <Empty icon={FileMinus} title="The draft removes this file" />
            ) : (
              <Empty icon={FileQuestion} title="This file is not text">
                It is published again as it is.
              </Empty>
            )}
          </div>
          <Problems issues={checked.issues} onOpen={(issue) => open(issue.path, issue)} />
        </div>
      </FileBrowser>
      <LiveGraph {...{ before, checked }} onSelect={(step) => open(SKILL_MD, placeOfStep(checked, step))} />
      {asking && asking !== 'add' && (
        <ConfirmLoss
          {...LOSSES[asking]}
          changesTo={path}
          onConfirm={() => onEdit(path, asking === 'remove' ? null : undefined)}
          onClose={() => setAsking(undefined)}
        />
      )}
      {asking === 'add' && (
        <NewFileDialog
          files={checked.files}
          onAdd={(added) => {
            onEdit(added, '');
            open(added);
          }}
          onClose={() => setAsking(undefined)}
        />
      )}
    </>
  );
}
