import { useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import clsx from 'clsx';
import { FolderUp, LoaderCircle } from 'lucide-react';
import { useState } from 'react';
import { type Issue, isError } from '@/lib/format/issues.ts';
import { revisionId } from '@/lib/format/revision.ts';
import type { Published } from '@/lib/protocol/catalog/catalog.ts';
import { CATALOG, catalogQuery } from '../api/catalog.ts';
import { isRefusal, send } from '../api/http.ts';
import { LostControlsBetween } from '../revisions/lost-controls.tsx';
import { links } from '../shell/links.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { counted, shortRevision } from '../ui/format.ts';
import { Link } from '../ui/link.tsx';
import { ErrorNotice, Notice } from '../ui/notice.tsx';
import { IssueList } from './issue-list.tsx';
import { droppedFolder, type Folder, pickedFolder, toPublishRequest } from './read-folder.ts';
import { useFolderDrop } from './use-folder-drop.ts';

function Accepted({ published: { name, revision, id, warnings } }: { published: Published }) {
  const entry = useQuery(catalogQuery).data?.find((each) => each.name === name);
  const pinned = entry?.pinned;
  const before = pinned ?? entry?.revisions.find((each) => each.revision !== revision && !each.retired)?.revision;
  return (
    <>
      {before && <LostControlsBetween from={revisionId({ name, revision: before })} to={id} />}
      <Notice tone="ok">
        <p>
          Published{' '}
          <Link className="link" href={links.procedure(name, { revision })}>
            {id}
          </Link>
          .{pinned && pinned !== revision && ` The name stays pinned to ${shortRevision(pinned)}.`}
        </p>
      </Notice>
      <IssueList issues={warnings} />
    </>
  );
}

function Refused({ error }: { error: Error }) {
  if (!isRefusal(error, 'invalid_skill')) return <ErrorNotice error={error} />;
  const issues = error.detail.issues as unknown as Issue[];
  return (
    <>
      <Notice tone="bad">
        The skill has {counted(issues.filter(isError).length, 'error')}, so nothing was published.
      </Notice>
      <IssueList issues={issues} />
    </>
  );
}

export function Publish() {
  const client = useQueryClient();
  const [isOpen, setIsOpen] = useState(false);
  const publish = useMutation({
    mutationFn: async (read: () => Folder | Promise<Folder>) =>
      send<Published>('POST', '/catalog', await toPublishRequest(await read())),
    onSuccess: () => client.invalidateQueries({ queryKey: CATALOG }),
  });
  const isOver = useFolderDrop((entries) => {
    setIsOpen(true);
    publish.mutate(() => droppedFolder(entries));
  });

  function pick(input: HTMLInputElement): void {
    const files = [...(input.files ?? [])];
    // Emptied, so that the same folder can be chosen again once it is mended.
    input.value = '';
    publish.mutate(() => pickedFolder(files));
  }

  function close(): void {
    setIsOpen(false);
    publish.reset();
  }

  return (
    <>
      <Button variant="primary" onClick={() => setIsOpen(true)}>
        <FolderUp /> Publish
      </Button>
      {(isOpen || isOver) && (
        <Dialog title="Publish a skill" wide onClose={close}>
          <label
            className={clsx(
              'flex cursor-pointer flex-col items-center gap-1 rounded-lg border border-dashed px-4 py-9 text-center hover:bg-hover has-focus-visible:border-accent',
              isOver ? 'border-accent bg-accent/8' : 'border-edge',
            )}
          >
            {publish.isPending ? (
              <LoaderCircle className="mb-1 size-6 animate-spin" />
            ) : (
              <FolderUp className="mb-1 size-6 text-muted" />
            )}
            <span className="font-medium">Drop a skill's folder here, or choose one</span>
            <span className="text-muted">If it is valid, it becomes the latest revision of its name at once.</span>
            <input
              type="file"
              className="sr-only"
              {...{ webkitdirectory: '' }}
              onChange={(event) => pick(event.target)}
            />
          </label>
          {publish.data && <Accepted published={publish.data} />}
          {publish.error && <Refused error={publish.error} />}
        </Dialog>
      )}
    </>
  );
}
