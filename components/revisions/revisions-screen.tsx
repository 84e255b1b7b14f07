'use client';

import { useQuery } from '@tanstack/react-query';
import { GitCompare } from 'lucide-react';
import { catalogLogQuery } from '../api/catalog.ts';
import { ProcedureFrame, type ProcedureProps } from '../procedure/procedure-frame.tsx';
import { AdminLog } from '../server/admin-log.tsx';
import { Empty } from '../ui/empty.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Section } from '../ui/page.tsx';
import { Pane } from '../ui/pane.tsx';
import { Comparison } from './comparison.tsx';
import { RevisionList } from './revision-list.tsx';

function Revisions(props: ProcedureProps) {
  const log = useQuery(catalogLogQuery(props.entry.name));
  return (
    <>
      <Pane
        label="Revisions and activity"
        className="space-y-6 bg-surface p-4 max-lg:max-h-80 max-lg:border-b md:pl-6 lg:w-80 lg:border-r"
      >
        <Section title="Revisions">
          <RevisionList {...props} />
        </Section>
        <Section title="Activity">
          <Loaded query={log}>{(entries) => <AdminLog entries={entries} />}</Loaded>
        </Section>
      </Pane>
      {props.entry.revisions.length > 1 ? (
        <Comparison {...props} />
      ) : (
        <Empty icon={GitCompare} title="Nothing to compare yet">
          Publish a change to this procedure, and what it alters will show here.
        </Empty>
      )}
    </>
  );
}

export const RevisionsScreen = () => <ProcedureFrame screen={Revisions} />;
