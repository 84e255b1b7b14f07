import { useMutation, useQueryClient } from '@tanstack/react-query';
import { revisionId } from '@/lib/format/revision.ts';
import type { CatalogEntry } from '@/lib/protocol/catalog/catalog.ts';
import { useMe } from '../api/access.ts';
import { CATALOG } from '../api/catalog.ts';
import { path, send } from '../api/http.ts';
import { ReplaySection } from '../evidence/replay.tsx';
import { FormDialog } from '../ui/dialog.tsx';
import { shortRevision } from '../ui/format.ts';
import { Notice } from '../ui/notice.tsx';
import { LostControlsBetween } from './lost-controls.tsx';
import { type CatalogAct, entryAfter, resolvedRevision } from './resolution.ts';

const ACTS: Record<CatalogAct['act'], { verb: string; effect: string }> = {
  pin: {
    verb: 'Pin',
    effect: 'Publishing will no longer move the name, and starting another revision will need the publish scope.',
  },
  unpin: { verb: 'Unpin', effect: 'The name will follow the latest revision, whenever one is published.' },
  retire: { verb: 'Retire', effect: 'It can no longer be started or pinned, unless its files are published again.' },
};

function forecast(entry: CatalogEntry, act: CatalogAct): string {
  const [now, then] = [entry, entryAfter(entry, act)].map(resolvedRevision);
  if (!then) return `${entry.name} will resolve to nothing, so no run of it can start.`;
  if (now === then) return `${entry.name} will still resolve to ${shortRevision(then)}.`;
  return `${entry.name} will resolve to ${shortRevision(then)}, in place of ${shortRevision(now ?? '')}.`;
}

export function ActDialog({ entry, act, onClose }: { entry: CatalogEntry; act: CatalogAct; onClose(): void }) {
  const client = useQueryClient();
  const mutation = useMutation({
    mutationFn: (_: FormData) =>
      send('POST', path`/catalog/${entry.name}/${act.act === 'retire' ? 'retire' : 'pin'}`, {
        revision: act.act === 'unpin' ? null : act.revision,
      }),
    onSuccess() {
      onClose();
      client.invalidateQueries({ queryKey: CATALOG });
    },
  });
  const { verb, effect } = ACTS[act.act];
  const [now, then] = [entry, entryAfter(entry, act)].map(resolvedRevision);
  const fullId = (revision: string): string => revisionId({ name: entry.name, revision });
  const replays = useMe().can('replay.read') && then && (act.act === 'pin' || then !== now);
  return (
    <FormDialog
      title={`${verb} ${shortRevision(act.revision)}?`}
      act={verb}
      danger={act.act === 'retire'}
      mutation={mutation}
      onClose={onClose}
    >
      {now && then && <LostControlsBetween from={fullId(now)} to={fullId(then)} />}
      <Notice tone={then ? 'info' : 'warn'}>{forecast(entry, act)}</Notice>
      <p className="text-muted">{effect} Runs that have started keep their own revision.</p>
      {replays && <ReplaySection id={fullId(then)} />}
    </FormDialog>
  );
}
