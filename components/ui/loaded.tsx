import type { UseQueryResult } from '@tanstack/react-query';
import { CloudOff, Lock, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { isRefusal } from '../api/http.ts';
import { links } from '../shell/links.ts';
import { Button, ButtonLink } from './button.tsx';
import { Empty } from './empty.tsx';

export function Skeleton() {
  return (
    <div role="status" aria-label="Loading" className="w-full animate-pulse space-y-3 p-4">
      {['w-1/3', 'w-5/6', 'w-2/3'].map((width) => (
        <div key={width} className={`h-4 rounded bg-line/70 ${width}`} />
      ))}
    </div>
  );
}

export function Trouble({ error, retry }: { error: Error; retry(): void }) {
  if (isRefusal(error, 'not_found'))
    return (
      <Empty icon={SearchX} title="Not found" action={<ButtonLink href={links.catalog}>Open the catalog</ButtonLink>}>
        {error.message}
      </Empty>
    );
  if (isRefusal(error, 'forbidden'))
    return (
      <Empty icon={Lock} title="You do not have access">
        {error.message}
      </Empty>
    );
  return (
    <Empty icon={CloudOff} title="This could not be shown" action={<Button onClick={() => retry()}>Try again</Button>}>
      {error.message}
    </Empty>
  );
}

/** A query's loading and error states. Data that is already here stays when a refresh fails. */
export function Loaded<Data>({ query, children }: { query: UseQueryResult<Data>; children(data: Data): ReactNode }) {
  if (query.data !== undefined) return children(query.data);
  return query.error ? <Trouble error={query.error} retry={query.refetch} /> : <Skeleton />;
}
