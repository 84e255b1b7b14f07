import { useQuery } from '@tanstack/react-query';
import { LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Actor } from '@/lib/engine/log/events.ts';
import { useMe } from '../api/access.ts';
import { workersQuery } from '../api/runs.ts';
import { Snippet } from '../ui/copy.tsx';
import { Notice } from '../ui/notice.tsx';
import { Values } from '../ui/values.tsx';
import type { PauseProps } from './pause-props.ts';

/** Says which command to run, unless a worker that takes this starter's runs is connected. */
export function WorkerCheck({ starter, children }: { starter: Actor; children?: ReactNode }) {
  const { data: workers } = useQuery(workersQuery);
  const isMine = useMe().actor.id === starter.id;
  if (!workers || workers.some(({ all, actor }) => all || actor.id === starter.id)) return children;
  return (
    <Notice tone="warn">
      <p>No worker is connected to run the scripts. Start one on the machine where they should run:</p>
      <Snippet text={`aip worker ${isMine ? '' : '--all '}--server ${location.origin}`} />
    </Notice>
  );
}

const Busy = ({ children }: { children: ReactNode }) => (
  <p className="flex gap-2 wrap-anywhere">
    <LoaderCircle className="mt-0.5 animate-spin text-info" />
    <span>{children}</span>
  </p>
);

function Progress({ run, pause }: PauseProps<'execute'>) {
  const script = <code className="text-xs">{pause.script}</code>;
  if (pause.claimed_by)
    return (
      <Busy>
        A client of {pause.claimed_by.name} is running {script}.
      </Busy>
    );
  if (run.delegated) {
    return (
      <WorkerCheck starter={run.started_by}>
        <Busy>Waiting for a worker to take {script}. A worker takes only what its machine meets.</Busy>
      </WorkerCheck>
    );
  }
  return (
    <Notice tone="info">
      <p>This run's scripts stay on the machine of {run.started_by.name}, who goes on with:</p>
      <Snippet text={`aip resume ${run.run_id}`} />
    </Notice>
  );
}

export function ScriptPause(props: PauseProps<'execute'>) {
  return (
    <>
      <Progress {...props} />
      <Values values={props.pause.stdin.state} />
    </>
  );
}
