'use client';

import { useQuery } from '@tanstack/react-query';
import { useParams } from 'next/navigation';
import { revisionId } from '@/lib/format/revision.ts';
import { procedureQuery } from '../api/catalog.ts';
import { type LoggedRun, runQuery } from '../api/runs.ts';
import { PauseCard } from '../pauses/pause-card.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Page, Section } from '../ui/page.tsx';
import { Values } from '../ui/values.tsx';
import { StatusBadge } from './status.tsx';

function Run({ run }: { run: LoggedRun }) {
  return (
    <Page title={run.name} aside={<StatusBadge status={run.status} />}>
      <Loaded query={useQuery(procedureQuery(revisionId(run)))}>{(info) => <PauseCard run={run} info={info} />}</Loaded>
      <Section title="State">
        <Values values={run.state} />
      </Section>
    </Page>
  );
}

export function RunScreen() {
  const { id } = useParams<{ id: string }>();
  return <Loaded query={useQuery({ ...runQuery(id), refetchInterval: 1_000 })}>{(run) => <Run run={run} />}</Loaded>;
}
