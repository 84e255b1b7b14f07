import { useMutation, useQueryClient } from '@tanstack/react-query';
import { useRouter } from 'next/navigation';
import { toast } from 'sonner';
import type { CatalogEntry, ProcedureInfo, Published, PublishRequest } from '@/lib/protocol/catalog/catalog.ts';
import { useMe } from '../api/access.ts';
import { CATALOG } from '../api/catalog.ts';
import { send } from '../api/http.ts';
import { ReplaySection } from '../evidence/replay.tsx';
import { LostControls } from '../revisions/lost-controls.tsx';
import { links } from '../shell/links.ts';
import { FormDialog } from '../ui/dialog.tsx';
import { shortRevision } from '../ui/format.ts';
import { Link } from '../ui/link.tsx';
import { Notice } from '../ui/notice.tsx';

interface Props {
  before: ProcedureInfo;
  after: ProcedureInfo;
  /** Of the name that the draft now has, if the catalog has it. */
  entry?: CatalogEntry;
  upload: PublishRequest;
  onPublished(): void;
  onClose(): void;
}

function forecast({ before, after: { name }, entry }: Props): string {
  if (!entry) return `It starts a new name, ${name}, and leaves ${before.name} as it is.`;
  if (entry.pinned) return `${name} stays pinned to ${shortRevision(entry.pinned)}, so new runs will not use it yet.`;
  return `New runs of ${name} will use it at once.`;
}

export function PublishDraft(props: Props) {
  const { before, after, entry, upload, onPublished, onClose } = props;
  const [client, router] = [useQueryClient(), useRouter()];
  const publish = useMutation({
    mutationFn: (_: FormData) => send<Published>('POST', '/catalog', upload),
    async onSuccess({ name, revision, id }) {
      await client.invalidateQueries({ queryKey: CATALOG });
      toast(`Published ${id}`);
      router.push(links.revisions(name, { revision }));
      onPublished();
    },
  });
  const latest = entry?.latest;
  const isBehind = latest && latest !== before.revision && latest !== after.revision;
  return (
    <FormDialog title={`Publish ${shortRevision(after.revision)}?`} act="Publish" mutation={publish} onClose={onClose}>
      {entry && <LostControls before={before} after={after} />}
      <Notice tone="info">{forecast(props)}</Notice>
      {isBehind && (
        <Notice tone="warn">
          <p>
            The latest revision is{' '}
            <Link className="link" target="_blank" href={links.revisions(after.name, { revision: latest })}>
              {shortRevision(latest)}
            </Link>
            , and this draft was made from {shortRevision(before.revision)}. It will take the place of the latest,
            without its changes.
          </p>
        </Notice>
      )}
      {useMe().can('replay.read') && entry && <ReplaySection id={after.id} upload={upload} />}
    </FormDialog>
  );
}
