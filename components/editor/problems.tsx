import { CircleAlert, CircleCheck, TriangleAlert } from 'lucide-react';
import { type Issue, isError } from '@/lib/format/issues.ts';
import { Pane } from '../ui/pane.tsx';

/** The validator's issues in every file. Each leads to its line. */
export function Problems({ issues, onOpen }: { issues: readonly Issue[]; onOpen(issue: Issue): void }) {
  return (
    <Pane label="Problems" className="max-h-44 border-t p-1.5">
      {issues.length === 0 && (
        <p className="flex items-center gap-2 px-2.5 py-1 text-muted">
          <CircleCheck className="text-ok" /> The skill is valid.
        </p>
      )}
      {issues.map((issue) => (
        <button
          key={JSON.stringify(issue)}
          type="button"
          onClick={() => onOpen(issue)}
          className="flex w-full gap-2 rounded px-2.5 py-1 text-left hover:bg-hover"
        >
          {isError(issue) ? (
            <CircleAlert role="img" aria-label="Error" className="mt-0.5 text-bad" />
          ) : (
            <TriangleAlert role="img" aria-label="Warning" className="mt-0.5 text-warn" />
          )}
          <span className="wrap-anywhere">
            {issue.message}{' '}
            <code className="text-xs text-muted">
              {issue.path}:{issue.line}
            </code>
          </span>
        </button>
      ))}
    </Pane>
  );
}
