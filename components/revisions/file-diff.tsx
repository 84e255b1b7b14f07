import { useQuery } from '@tanstack/react-query';
import { Equal } from 'lucide-react';
import { fileQuery } from '../api/catalog.ts';
import { Code } from '../source/code.tsx';
import { FileBrowser, NotText } from '../source/file-browser.tsx';
import { Badge } from '../ui/badge.tsx';
import { Empty } from '../ui/empty.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { useUrlState } from '../ui/use-url-state.ts';
import type { Diff } from './diff.ts';
import { CHANGE_TONES } from './diff-graph.ts';
import type { DiffProps } from './meaning-diff.tsx';

const ABSENT = { initialData: '' };

function Sides({ before, after, unpublished, file: { path, kind } }: DiffProps & { file: Diff['files'][number] }) {
  // A side that lacks the file is empty, under a key of its own so that no real file is taken for empty.
  const side = (id: string, isThere: boolean) => (isThere ? fileQuery(id, path) : { ...fileQuery('', ''), ...ABSENT });
  const was = useQuery(side(before.id, kind !== 'added'));
  const now = useQuery({ initialData: unpublished?.displayText(path), ...side(after.id, kind !== 'removed') });
  return (
    <Loaded query={was}>
      {(old) => (
        <Loaded query={now}>
          {(text) => (old === null || text === null ? <NotText /> : <Code path={path} before={old} text={text} />)}
        </Loaded>
      )}
    </Loaded>
  );
}

export function FileDiff(props: DiffProps) {
  const { files } = props.diff;
  const [url, setUrl] = useUrlState<'file'>();
  const file = files.find(({ path }) => path === url.file) ?? files[0];
  if (!file) return <Empty icon={Equal} title="The files are the same" />;
  return (
    <FileBrowser
      files={files.map(({ path, kind }) => ({ path, badge: <Badge tone={CHANGE_TONES[kind]}>{kind}</Badge> }))}
      current={file.path}
      onOpen={(path) => setUrl({ file: path })}
    >
      <Sides {...props} file={file} />
    </FileBrowser>
  );
}
