import { useEffect, useEffectEvent, useState } from 'react';
import type { RevisionInfo } from '@/lib/protocol/catalog/catalog.ts';
import type { LoggedRun } from '../api/runs.ts';
import { ForkStep } from '../evidence/fork-step.tsx';
import { type StepView, stepNamed } from '../procedure/steps.ts';
import { Button } from '../ui/button.tsx';
import { counted, duration } from '../ui/format.ts';
import { Section } from '../ui/page.tsx';
import { useNow } from '../ui/time.tsx';
import { useKey } from '../ui/use-key.ts';
import { AttemptRow, WAITING_BAR, WORKING_BAR } from './attempt-row.tsx';
import { groupAttempts, timeSpent } from './timeline.ts';

const SHOWN_AT_FIRST = 200;

const Total = ({ bar, children }: { bar: string; children: string }) => (
  <span className="flex items-center gap-1.5">
    <span className={`size-2 rounded-xs ${bar}`} />
    {children}
  </span>
);

interface Props {
  run: LoggedRun;
  info: RevisionInfo;
  /** Its latest attempt is opened and brought into view. */
  selected?: string;
  onSelect?(step?: string): void;
}

export function RunTimeline({ run, info, selected, onSelect }: Props) {
  const isLive = run.awaiting !== null;
  const now = useNow(isLive ? 1_000 : null);
  const attempts = groupAttempts(run.log, isLive ? { step: run.step, now } : undefined);
  const [opened, setOpened] = useState<ReadonlySet<number>>(new Set());
  const [showsAll, setShowsAll] = useState(false);
  const shown = showsAll ? attempts : attempts.slice(-SHOWN_AT_FIRST);

  const reveal = useEffectEvent((name: string) => {
    const visits = attempts.filter(({ step }) => step === name);
    const latest = visits.findLast(({ ending }) => ending) ?? visits[0];
    if (!latest || visits.some(({ id }) => opened.has(id))) return;
    setOpened(new Set([latest.id]));
    if (!shown.includes(latest)) setShowsAll(true);
    requestAnimationFrame(() =>
      document.querySelector(`[data-attempt="${latest.id}"]`)?.parentElement?.scrollIntoView({ block: 'nearest' }),
    );
  });
  useEffect(() => {
    if (selected) reveal(selected);
  }, [selected]);
  useKey('e', () => setOpened(new Set(opened.size > 0 ? [] : shown.map(({ id }) => id))));

  function toggle(id: number, step: string): void {
    setOpened(new Set(opened.has(id) ? [...opened].filter((other) => other !== id) : [...opened, id]));
    onSelect?.(opened.has(id) ? undefined : step);
  }

  const { waiting, working } = timeSpent(attempts);
  const span = { from: attempts[0]?.from ?? 0, to: attempts.at(-1)?.to ?? 0 };
  return (
    <Section
      title="Timeline"
      actions={
        <p className="flex gap-4 text-xs text-muted tabular-nums">
          <Total bar={WAITING_BAR}>{`Waiting ${duration(waiting)}`}</Total>
          <Total bar={WORKING_BAR}>{`Working ${duration(working)}`}</Total>
        </p>
      }
    >
      {shown.length < attempts.length && (
        <Button small onClick={() => setShowsAll(true)}>
          Show {counted(attempts.length - shown.length, 'earlier step')}
        </Button>
      )}
      <ol className="card divide-y overflow-hidden">
        {shown.map((attempt) => (
          <AttemptRow
            key={attempt.id}
            runId={run.run_id}
            attempt={attempt}
            step={stepNamed(info, attempt.step) as StepView}
            span={span}
            isOpen={opened.has(attempt.id)}
            onToggle={() => toggle(attempt.id, attempt.step)}
          >
            {attempt.step !== info.end.step && <ForkStep run={run} attempt={attempt} />}
          </AttemptRow>
        ))}
      </ol>
    </Section>
  );
}
