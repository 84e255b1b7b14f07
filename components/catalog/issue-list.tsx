import { type Issue, isError } from '@/lib/format/issues.ts';
import { Badge } from '../ui/badge.tsx';

export function IssueList({ issues }: { issues: readonly Issue[] }) {
  return (
    <ul aria-label="Issues" className="divide-y rounded-md border empty:hidden">
      {issues.map((issue) => (
        <li key={JSON.stringify(issue)} className="space-y-1 px-3 py-2 wrap-anywhere">
          <p className="flex flex-wrap items-center gap-2 font-mono text-xs">
            <Badge tone={isError(issue) ? 'bad' : 'warn'}>{isError(issue) ? 'Error' : 'Warning'}</Badge>
            {issue.path}:{issue.line}:{issue.column}
            <span className="ml-auto text-muted">{issue.kind}</span>
          </p>
          <p>{issue.message}</p>
        </li>
      ))}
    </ul>
  );
}
