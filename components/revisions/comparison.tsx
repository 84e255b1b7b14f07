import { useQuery } from '@tanstack/react-query';
import { ArrowRight } from 'lucide-react';
import { revisionId } from '@/lib/format/revision.ts';
import { procedureQuery } from '../api/catalog.ts';
import type { ProcedureProps } from '../procedure/procedure-frame.tsx';
import { Select } from '../ui/field.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { useUrlState } from '../ui/use-url-state.ts';
import { DiffView, DiffViewChoice } from './diff-view.tsx';
import { revisionOptions } from './revision-badges.tsx';

/** The revision on show against another: by default the one before it, or for the oldest the one after. */
export function Comparison({ entry, info }: ProcedureProps) {
  const [{ view = 'meaning', ...url }, setUrl] = useUrlState<'base' | 'revision' | 'view'>();
  const all = entry.revisions.map(({ revision }) => revision);
  const older = url.base ?? all[all.indexOf(info.revision) + 1];
  const [base, revision] = older ? [older, info.revision] : [info.revision, all.at(-2) ?? info.revision];
  const before = useQuery(procedureQuery(revisionId({ name: entry.name, revision: base })));
  const after = useQuery(procedureQuery(revisionId({ name: entry.name, revision })));
  const options = revisionOptions(entry);
  return (
    <div className="flex min-w-0 flex-1 flex-col">
      <div className="flex flex-wrap items-center gap-2 border-b bg-surface px-4 py-2">
        <Select
          label="Compare from"
          value={base}
          options={options}
          onChange={(chosen) => setUrl({ base: chosen, revision })}
        />
        <ArrowRight className="text-muted" />
        <Select
          label="Compare to"
          value={revision}
          options={options}
          onChange={(chosen) => setUrl({ base, revision: chosen })}
        />
        <span className="flex-1" />
        <DiffViewChoice view={view} onChange={(chosen) => setUrl({ view: chosen })} />
      </div>
      <div className="flex min-h-0 flex-1 flex-col lg:flex-row">
        <Loaded query={before}>
          {(was) => <Loaded query={after}>{(now) => <DiffView view={view} before={was} after={now} />}</Loaded>}
        </Loaded>
      </div>
    </div>
  );
}
