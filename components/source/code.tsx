import { queryOptions, useQuery } from '@tanstack/react-query';
import { Loaded } from '../ui/loaded.tsx';
import type { CodeProps } from './monaco-view.tsx';

/** Monaco loads where it is shown and nowhere else. As a query it can be asked for early, and tried again. */
export const viewerQuery = queryOptions({
  queryKey: ['monaco'],
  queryFn: async () => (await import('./monaco-view.tsx')).MonacoView,
  staleTime: Number.POSITIVE_INFINITY,
});

/** It fills a positioned parent. */
export function Code(props: CodeProps) {
  return <Loaded query={useQuery(viewerQuery)}>{(View) => <View {...props} />}</Loaded>;
}
