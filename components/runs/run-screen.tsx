'use client';

import { useQuery } from '@tanstack/react-query';
import { Download, RotateCw } from 'lucide-react';
import { useParams } from 'next/navigation';
import { revisionId } from '@/lib/format/revision.ts';
import type { RevisionInfo } from '@/lib/protocol/catalog/catalog.ts';
import { useMe } from '../api/access.ts';
import { procedureQuery } from '../api/catalog.ts';
import { path } from '../api/http.ts';
import { type LoggedRun, runQuery } from '../api/runs.ts';
import { AuditExport } from '../evidence/audit-export.tsx';
import { Graph } from '../graph/graph.tsx';
import { PauseCard } from '../pauses/pause-card.tsx';
import { stepViews } from '../procedure/steps.ts';
import { links } from '../shell/links.ts';
import { ButtonLink, buttonClass } from '../ui/button.tsx';
import { Disclosure } from '../ui/disclosure.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Workspace } from '../ui/page.tsx';
import { Pane } from '../ui/pane.tsx';
import { useRowKeys } from '../ui/use-row-keys.ts';
import { useUrlState } from '../ui/use-url-state.ts';
import { Values } from '../ui/values.tsx';
import { CancelRun } from './cancel-run.tsx';
import { RunByline } from './run-byline.tsx';
import { runMarks } from './run-marks.ts';
import { RunTimeline } from './run-timeline.tsx';
import { StatusBadge } from './status.tsx';

function Actions({ run }: { run: LoggedRun }) {
  const me = useMe();
  return (
    <>
      <a
        href={path`/runs/${run.run_id}/log`}
        download={`${run.run_id}.json`}
        className={buttonClass({ variant: 'quiet' })}
      >
        <Download /> <span className="max-sm:sr-only">Log</span>
      </a>
      <AuditExport run={run.run_id} />
      {me.can('run.start') && (
        <ButtonLink href={links.start({ name: run.name, like: run.run_id })}>
          <RotateCw /> <span className="max-sm:sr-only">Run again</span>
        </ButtonLink>
      )}
      {run.awaiting && me.can('run.cancel', run) && <CancelRun run={run} />}
    </>
  );
}

function Panes({ run, info }: { run: LoggedRun; info: RevisionInfo }) {
  const [{ step }, setUrl] = useUrlState<'step'>();
  const select = (name?: string): void => setUrl({ step: name });
  useRowKeys();
  return (
    <>
      <Pane label="Run" className="space-y-5 p-4 md:px-6 md:py-5 lg:w-[54%] lg:max-w-4xl lg:border-r">
        <PauseCard run={run} info={info} />
        <RunTimeline run={run} info={info} selected={step} onSelect={select} />
        <Disclosure summary={<span className="font-semibold">State</span>}>
          <Values values={run.state} />
        </Disclosure>
      </Pane>
      <Graph steps={stepViews(info)} marks={runMarks(run)} selected={step} focus={run.step} onSelect={select} />
    </>
  );
}

function Run({ run }: { run: LoggedRun }) {
  return (
    <Workspace
      title={run.name}
      aside={<StatusBadge status={run.status} />}
      detail={<RunByline run={run} />}
      actions={<Actions run={run} />}
    >
      <Loaded query={useQuery(procedureQuery(revisionId(run)))}>{(info) => <Panes run={run} info={info} />}</Loaded>
    </Workspace>
  );
}

export function RunScreen() {
  const { id } = useParams<{ id: string }>();
  return <Loaded query={useQuery(runQuery(id))}>{(run) => <Run key={id} run={run} />}</Loaded>;
}
