import { RotateCw } from 'lucide-react';
import type { Failure } from '@/lib/engine/log/events.ts';
import { CancelRun } from '../runs/cancel-run.tsx';
import { Button } from '../ui/button.tsx';
import { ErrorNotice } from '../ui/notice.tsx';
import { Part } from '../ui/page.tsx';
import { ScrollBox } from '../ui/scroll-box.tsx';
import type { PauseProps } from './pause-props.ts';

export function FailureDetail({ message, stderr, exit_code, host }: Omit<Failure, 'error'>) {
  const facts = ['stderr', exit_code !== undefined && `exit code ${exit_code}`, host].filter(Boolean);
  return (
    <>
      <p className="whitespace-pre-wrap wrap-anywhere">{message}</p>
      {stderr && (
        <Part title={facts.join(' · ')}>
          {/* Reversed, so that it opens at the last lines, where the cause usually is. */}
          <ScrollBox className="flex max-h-72 flex-col-reverse rounded-md border bg-canvas px-3 py-2">
            <pre className="text-xs/5 whitespace-pre-wrap wrap-anywhere">{stderr}</pre>
          </ScrollBox>
        </Part>
      )}
    </>
  );
}

export function FailurePause({ run, pause, answering }: PauseProps<'error'>) {
  return (
    <>
      <FailureDetail {...pause} />
      {pause.resumable && answering && (
        <>
          <ErrorNotice error={answering.error} />
          <div className="flex gap-2">
            <Button variant="primary" busy={answering.isPending} onClick={() => answering.mutate(undefined)}>
              <RotateCw /> Retry
            </Button>
            <CancelRun run={run} />
          </div>
        </>
      )}
    </>
  );
}
