'use client';

import { useQuery } from '@tanstack/react-query';
import { CircleAlert, Equal, History, Upload } from 'lucide-react';
import { useParams } from 'next/navigation';
import { useMemo, useState } from 'react';
import { isError } from '@/lib/format/issues.ts';
import { revisionId } from '@/lib/format/revision.ts';
import type { CatalogEntry, ProcedureInfo } from '@/lib/protocol/catalog/catalog.ts';
import { useMe } from '../api/access.ts';
import { catalogQuery, procedureQuery } from '../api/catalog.ts';
import { DiffView } from '../revisions/diff-view.tsx';
import { shownRevision } from '../revisions/resolution.ts';
import { links } from '../shell/links.ts';
import { Badge } from '../ui/badge.tsx';
import { Button } from '../ui/button.tsx';
import { Empty } from '../ui/empty.tsx';
import { counted, shortRevision } from '../ui/format.ts';
import { Link } from '../ui/link.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Workspace } from '../ui/page.tsx';
import { LinkTabs } from '../ui/tabs.tsx';
import { useSettled } from '../ui/use-settled.ts';
import { useUrlState } from '../ui/use-url-state.ts';
import { baseFilesQuery } from './base-files.ts';
import { ConfirmLoss } from './confirm-loss.tsx';
import { type Edits, useDraft } from './draft.ts';
import { type Checked, check, type Files, filesAfter, textAt, toPublishRequest, withEdit } from './draft-files.ts';
import { PublishDraft } from './publish-draft.tsx';
import { Workbench } from './workbench.tsx';

const NO_EDITS: Edits = new Map();
const VIEWS = { edit: 'Edit', meaning: 'Changes', files: 'File diff', replay: 'Replay' };

interface Props {
  catalog: CatalogEntry[];
  before: ProcedureInfo;
  base: Files;
}

function Changes({ catalog, before, checked, view }: Omit<Props, 'base'> & { checked: Checked; view: string }) {
  const { files, info } = checked;
  const upload = useMemo(() => toPublishRequest(files), [files]);
  if (!info) {
    return (
      <Empty icon={CircleAlert} title="The draft has errors">
        Mend them under Edit, and what it changes will show here.
      </Empty>
    );
  }
  if (info.id === before.id) return <Empty icon={Equal} title="Nothing has changed yet" />;
  if (view === 'replay' && catalog.every(({ name }) => name !== info.name))
    return <Empty icon={History} title={`${info.name} is a new name, and has no runs`} />;
  return (
    <DiffView
      view={view}
      before={before}
      after={info}
      unpublished={{ upload, displayText: (path) => textAt(files, path) }}
    />
  );
}

function Status({ before, isDraft, isKept }: { before: ProcedureInfo; isDraft: boolean; isKept: boolean }) {
  const { name, revision } = before;
  const [{ revision: asked = revision }] = useUrlState<'revision'>();
  return (
    <p>
      {isDraft ? 'A draft from' : 'Editing'} revision{' '}
      <Link className="link font-mono text-xs" href={links.procedure(name, { revision })}>
        {shortRevision(revision)}
      </Link>
      .{' '}
      {isKept ? (
        'Changes are kept in this browser until you publish them.'
      ) : (
        <span role="alert" className="text-bad">
          The browser has no room to keep it. Publish it before you close this page.
        </span>
      )}
      {asked !== revision && ` To edit ${shortRevision(asked)}, discard it first.`}
    </p>
  );
}

function Editor({ catalog, before, base }: Props) {
  const [{ view = 'edit', ...url }] = useUrlState<'view'>();
  const { can } = useMe();
  const { draft, isKept, save } = useDraft(before.name);
  const [asking, setAsking] = useState<'publish' | 'discard'>();
  const edits = draft?.edits ?? NO_EDITS;
  const settled = useSettled(edits);
  // Only typing waits for a pause. What is compared and published is always the draft as it stands.
  const current = view === 'edit' && !asking ? settled : edits;
  const checked = useMemo(() => check(filesAfter(base, current)), [base, current]);
  const upload = useMemo(() => asking === 'publish' && toPublishRequest(checked.files), [asking, checked]);
  const { info: after, issues } = checked;
  const errors = issues.filter(isError).length;

  function discard(): void {
    save();
    setAsking(undefined);
  }

  return (
    <Workspace
      title={before.name}
      aside={
        <>
          {draft && <Badge tone="accent">Draft</Badge>}
          {errors > 0 && <Badge tone="bad">{counted(errors, 'error')}</Badge>}
        </>
      }
      detail={<Status before={before} isDraft={draft !== undefined} isKept={isKept} />}
      tabs={
        <LinkTabs
          label="Draft"
          tabs={Object.entries(VIEWS)
            .filter(([each]) => each !== 'replay' || can('replay.read'))
            .map(([each, label]) => ({
              label,
              href: links.editor(before.name, { ...url, view: each }),
              isCurrent: each === view,
            }))}
        />
      }
      actions={
        <>
          <Button disabled={!draft} onClick={() => setAsking('discard')}>
            Discard
          </Button>
          {can('catalog.change') && (
            <Button variant="primary" disabled={!draft || !after} onClick={() => setAsking('publish')}>
              <Upload /> Publish
            </Button>
          )}
        </>
      }
    >
      {/* Hidden and not unmounted, so that a look at the changes costs no undo history. */}
      <div className={view === 'edit' ? 'contents' : 'hidden'}>
        <Workbench
          {...{ before, base, edits, checked }}
          onEdit={(path, text) => save({ base: before.revision, edits: withEdit(base, edits, path, text) })}
        />
      </div>
      {view !== 'edit' && <Changes {...{ catalog, before, checked, view }} />}
      {upload && after && (
        <PublishDraft
          {...{ before, after, upload }}
          entry={catalog.find(({ name }) => name === after.name)}
          onPublished={discard}
          onClose={() => setAsking(undefined)}
        />
      )}
      {asking === 'discard' && (
        <ConfirmLoss
          title="Discard this draft?"
          act="Discard the draft"
          changesTo={counted(edits.size, 'file')}
          onConfirm={discard}
          onClose={() => setAsking(undefined)}
        />
      )}
    </Workspace>
  );
}

function WithFiles(props: Omit<Props, 'base'>) {
  return <Loaded query={useQuery(baseFilesQuery(props.before))}>{(base) => <Editor {...props} base={base} />}</Loaded>;
}

/** A draft stays on the revision that it was begun from, whatever is published meanwhile. */
function WithRevision({ catalog }: Pick<Props, 'catalog'>) {
  const name = decodeURIComponent(useParams<{ name: string }>().name);
  const [url] = useUrlState<'revision'>();
  const entry = catalog.find((each) => each.name === name);
  const { draft } = useDraft(name);
  // Another store at this address may lack that revision. Edits are whole files, so they apply to any.
  const begunFrom = entry?.revisions.find((each) => each.revision === draft?.base)?.revision;
  const revision = begunFrom ?? url.revision ?? (entry && shownRevision(entry));
  return (
    <Loaded query={useQuery(procedureQuery(revision ? revisionId({ name, revision }) : name))}>
      {(before) => <WithFiles key={before.id} catalog={catalog} before={before} />}
    </Loaded>
  );
}

export const EditorScreen = () => (
  <Loaded query={useQuery(catalogQuery)}>{(catalog) => <WithRevision catalog={catalog} />}</Loaded>
);
