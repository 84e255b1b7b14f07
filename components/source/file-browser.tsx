import { FileQuestion } from 'lucide-react';
import type { ReactNode } from 'react';
import { Empty } from '../ui/empty.tsx';
import { Pane } from '../ui/pane.tsx';
import { useRowKeys } from '../ui/use-row-keys.ts';

interface Props {
  files: readonly { path: string; badge?: ReactNode }[];
  current: string;
  onOpen(path: string): void;
  actions?: ReactNode;
  children: ReactNode;
}

export const NotText = () => (
  <Empty icon={FileQuestion} title="This file is not text">
    It can be downloaded from the Source tab.
  </Empty>
);

/** A list of files, beside the one that is open. */
export function FileBrowser({ files, current, onOpen, actions, children }: Props) {
  useRowKeys();
  return (
    <>
      <Pane label="Files" className="p-2 max-lg:max-h-44 max-lg:border-b lg:w-64 lg:border-r">
        {files.map(({ path, badge }) => (
          <button
            key={path}
            type="button"
            data-row
            title={path}
            aria-current={path === current}
            onClick={() => onOpen(path)}
            className="flex h-7 w-full items-center justify-between gap-2 rounded px-2 text-left hover:bg-hover aria-current:bg-accent/10"
          >
            <span className="truncate">
              <span className="text-muted">{path.replace(/[^/]*$/, '')}</span>
              {path.replace(/.*\//, '')}
            </span>
            {badge}
          </button>
        ))}
      </Pane>
      <div className="flex h-[70vh] min-w-0 flex-col bg-surface lg:h-auto lg:flex-1">
        <div className="flex h-10 shrink-0 items-center gap-1 border-b pr-2 pl-4">
          <h2 className="flex-1 truncate font-mono text-xs">{current}</h2>
          {actions}
        </div>
        <div className="relative flex-1">{children}</div>
      </div>
    </>
  );
}
