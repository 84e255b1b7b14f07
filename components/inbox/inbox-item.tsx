import { useIsMutating, useQuery } from '@tanstack/react-query';
import { ArrowUpRight } from 'lucide-react';
import { useState } from 'react';
import { revisionId } from '@/lib/format/revision.ts';
import { procedureQuery } from '../api/catalog.ts';
import { type LoggedRun, runQuery } from '../api/runs.ts';
import { PauseCard } from '../pauses/pause-card.tsx';
import { ANSWERING } from '../pauses/use-answer.ts';
import { whoGotThereFirst } from '../pauses/who-got-there-first.ts';
import { RunByline } from '../runs/run-byline.tsx';
import { RunTimeline } from '../runs/run-timeline.tsx';
import { links } from '../shell/links.ts';
import { Button, ButtonLink } from '../ui/button.tsx';
import { Loaded, Skeleton } from '../ui/loaded.tsx';
import { Notice } from '../ui/notice.tsx';

interface Props {
  onAnswered(): void;
  onNext(): void;
}

/** Holds on to the pause that it opened with, so that keys meant for it can never answer a later one. */
function Opened({ run, onAnswered, onNext }: Props & { run: LoggedRun }) {
  const [opened] = useState(run);
  const isSending = useIsMutating({ mutationKey: ANSWERING }) > 0;
  const overtaken = !isSending && whoGotThereFirst(run.log, opened.version);
  return (
    <>
      <div className="flex items-start justify-between gap-3">
        <div className="min-w-0">
          <h2 className="text-[15px] font-semibold wrap-anywhere">{run.name}</h2>
          <RunByline run={run} />
        </div>
        <ButtonLink small href={links.run(run.run_id)}>
          Open run <ArrowUpRight />
        </ButtonLink>
      </div>
      <Loaded query={useQuery(procedureQuery(revisionId(run)))}>
        {(info) => (
          <>
            {overtaken ? (
              <Notice tone="info">
                <p>{overtaken}</p>
                <Button small onClick={onNext}>
                  Go to the next
                </Button>
              </Notice>
            ) : (
              <PauseCard run={opened} info={info} onAnswered={onAnswered} />
            )}
            <RunTimeline run={run} info={info} />
          </>
        )}
      </Loaded>
    </>
  );
}

export function InboxItem({ id, ...rest }: Props & { id: string }) {
  const query = useQuery(runQuery(id));
  // What the cache holds from an earlier visit may be a pause that is over.
  if (!query.isFetchedAfterMount) return <Skeleton />;
  return <Loaded query={query}>{(run) => <Opened run={run} {...rest} />}</Loaded>;
}
