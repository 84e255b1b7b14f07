import { queryOptions, useQuery } from '@tanstack/react-query';
import { Loaded } from '../ui/loaded.tsx';
import { ScrollBox } from '../ui/scroll-box.tsx';
import type { CodeProps } from './monaco-view.tsx';

/** Monaco loads where it is shown and nowhere else. As a query it can be tried again. */
const viewerQuery = queryOptions({
  queryKey: ['monaco'],
  queryFn: async () => (await import('./monaco-view.tsx')).MonacoView,
  staleTime: Number.POSITIVE_INFINITY,
});

const PREVIEW_LINES = 200;

/** Monaco takes as long again as the rest of a page, and the text can be read meanwhile. */
function Preview({ text, line = 1 }: CodeProps) {
  const lines = text.split('\n', line - 1 + PREVIEW_LINES).slice(line - 1);
  return (
    <div className="absolute inset-0 flex">
      <ScrollBox className="flex-1 py-3 pl-16">
        <pre data-preview className="font-mono text-[12.5px]/5 whitespace-pre-wrap">
          {lines.join('\n')}
        </pre>
      </ScrollBox>
    </div>
  );
}

/** It fills a positioned parent. */
export function Code(props: CodeProps) {
  const viewer = useQuery(viewerQuery);
  if (viewer.isPending && props.before === undefined) return <Preview {...props} />;
  return <Loaded query={viewer}>{(View) => <View {...props} />}</Loaded>;
}
