'use client';

import { useQuery } from '@tanstack/react-query';
import { Play } from 'lucide-react';
import { revisionId } from '@/lib/format/revision.ts';
import type { CatalogEntry, RevisionInfo } from '@/lib/protocol/catalog/catalog.ts';
import { useMe } from '../api/access.ts';
import { catalogQuery, procedureQuery } from '../api/catalog.ts';
import { runQuery } from '../api/runs.ts';
import { Graph } from '../graph/graph.tsx';
import { stepViews } from '../procedure/steps.ts';
import { resolvedRevision } from '../revisions/resolution.ts';
import { revisionOptions } from '../revisions/revision-badges.tsx';
import { links } from '../shell/links.ts';
import { ButtonLink } from '../ui/button.tsx';
import { Empty } from '../ui/empty.tsx';
import { Select } from '../ui/field.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Notice } from '../ui/notice.tsx';
import { Workspace } from '../ui/page.tsx';
import { Pane } from '../ui/pane.tsx';
import { useUrlState } from '../ui/use-url-state.ts';
import { StartForm } from './start-form.tsx';

/** The form, filled in with the input of an earlier run. */
function FormLike({ info, like }: { info: RevisionInfo; like: string }) {
  return (
    <Loaded query={useQuery(runQuery(like))}>
      {({ log }) => <StartForm info={info} initial={log.find((entry) => entry.type === 'start')?.payload.input} />}
    </Loaded>
  );
}

function Input({ info, like }: { info: RevisionInfo; like?: string }) {
  if (!useMe().can('run.start')) return <Notice tone="info">Starting a run needs the run scope.</Notice>;
  return like ? <FormLike info={info} like={like} /> : <StartForm info={info} />;
}

function Start({ entries, first }: { entries: CatalogEntry[]; first: CatalogEntry }) {
  const [{ name = first.name, ...url }, setUrl] = useUrlState<'name' | 'revision' | 'like'>();
  const entry = entries.find((each) => each.name === name);
  const revision = url.revision ?? (entry && resolvedRevision(entry));
  const procedure = useQuery(procedureQuery(revision ? revisionId({ name, revision }) : name));
  return (
    <Workspace title="Start a run" detail="It stops at every pause for your answer. A worker runs its scripts.">
      <Pane label="Input" className="space-y-4 p-4 md:px-6 md:py-5 lg:w-[54%] lg:max-w-4xl lg:border-r">
        <div className="flex flex-wrap gap-2">
          <Select
            label="Procedure"
            value={name}
            options={entries.map((each) => [each.name, each.name])}
            onChange={(chosen) => setUrl({ name: chosen, revision: undefined, like: undefined })}
          />
          {entry && revision && (
            <Select
              label="Revision"
              value={revision}
              options={revisionOptions({ ...entry, revisions: entry.revisions.filter(({ retired }) => !retired) })}
              onChange={(chosen) => setUrl({ revision: chosen })}
            />
          )}
        </div>
        <Loaded query={procedure}>
          {(info) => (
            <div className="card space-y-4 p-4 shadow-xs">
              <p className="text-muted wrap-anywhere">{info.description}</p>
              <Input key={name} info={info} like={url.like} />
            </div>
          )}
        </Loaded>
      </Pane>
      {procedure.data && <Graph steps={stepViews(procedure.data)} />}
    </Workspace>
  );
}

export function StartScreen() {
  return (
    <Loaded query={useQuery(catalogQuery)}>
      {(all) => {
        const entries = all.filter(resolvedRevision);
        if (entries[0]) return <Start entries={entries} first={entries[0]} />;
        return (
          <Empty
            icon={Play}
            title="There is nothing to run yet"
            action={<ButtonLink href={links.catalog}>Open the catalog</ButtonLink>}
          >
            A procedure has to be published first.
          </Empty>
        );
      }}
    </Loaded>
  );
}
