'use client';

import { useQuery } from '@tanstack/react-query';
import { CheckCheck } from 'lucide-react';
import { useState } from 'react';
import { toast } from 'sonner';
import type { RunSummary } from '@/lib/protocol/runs/runs.ts';
import { inboxOrder, inboxQuery } from '../api/runs.ts';
import { ProcedureFilter } from '../history/filters.tsx';
import { Empty } from '../ui/empty.tsx';
import { Select } from '../ui/field.tsx';
import { Kbd } from '../ui/kbd.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Workspace } from '../ui/page.tsx';
import { Pane } from '../ui/pane.tsx';
import { SearchBox } from '../ui/search-box.tsx';
import { useKey } from '../ui/use-key.ts';
import { useUrlState } from '../ui/use-url-state.ts';
import { InboxItem } from './inbox-item.tsx';
import { InboxList } from './inbox-list.tsx';

const KINDS = [
  ['', 'All kinds'],
  ['approval', 'Approvals'],
  ['decision', 'Decisions'],
  ['review', 'Reviews'],
  ['client_task', 'Tasks'],
] as const;

/** One run may come back to the inbox with a later pause. */
const pauseKey = ({ run_id, steps, awaiting }: RunSummary): string => `${run_id}:${steps}:${awaiting}`;

function Queue({ waiting, hasMore }: { waiting: RunSummary[]; hasMore: boolean }) {
  // The list is fetched again after an answer. Until then, this keeps the answered pause out of it.
  const [answered, setAnswered] = useState<ReadonlySet<string>>(new Set());
  const runs = waiting.filter((run) => !answered.has(pauseKey(run)));
  // It stays open when it leaves the list, to say who took it.
  const [open, setOpen] = useState<RunSummary>();
  if (!open && runs[0]) setOpen(runs[0]);

  const others = runs.filter((run) => open && pauseKey(run) !== pauseKey(open));
  const listedAt = runs.findIndex(({ run_id }) => run_id === open?.run_id);
  const later = listedAt < 0 ? others.find((run) => open && inboxOrder(run, open) >= 0) : runs[listedAt + 1];
  const earlier = listedAt < 0 ? others.findLast((run) => open && inboxOrder(run, open) < 0) : runs[listedAt - 1];
  const goOn = (): void => setOpen(later ?? others[0]);
  useKey('j', () => (later || listedAt < 0) && goOn());
  useKey('k', () => earlier && setOpen(earlier));

  if (!open) {
    return (
      <Empty icon={CheckCheck} title="Nothing is waiting">
        Approvals, decisions, reviews and tasks appear here as runs reach them.
      </Empty>
    );
  }

  function onAnswered(run: RunSummary): void {
    toast(`Answered ${run.step} of ${run.name}`, { id: 'answered' });
    setAnswered((before) => new Set(before).add(pauseKey(run)));
    // The reader may have moved on while the answer was on its way.
    setOpen((current) => (current === run ? (later ?? others[0]) : current));
  }

  return (
    <>
      <Pane label="Waiting" className="bg-surface max-lg:max-h-44 max-lg:border-b lg:w-96 lg:border-r">
        <InboxList
          runs={runs}
          selected={open.run_id}
          onSelect={(id) => setOpen(runs.find(({ run_id }) => run_id === id))}
        />
        {hasMore && <p className="px-6 py-3 text-xs text-muted">Newer runs move up as these are settled.</p>}
      </Pane>
      <Pane key={pauseKey(open)} label="Run" className="p-4 md:px-6 md:py-5 lg:flex-1">
        <div className="mx-auto max-w-3xl space-y-4">
          <InboxItem id={open.run_id} onAnswered={() => onAnswered(open)} onNext={goOn} />
        </div>
      </Pane>
    </>
  );
}

export function InboxScreen() {
  const [{ name, awaiting, actor }, setUrl] = useUrlState<'name' | 'awaiting' | 'actor'>();
  const inbox = useQuery(inboxQuery({ name, awaiting, actor }));
  return (
    <Workspace
      title="Inbox"
      detail={
        <>
          Runs that wait on a person: approvals, then the oldest.
          <span className="ml-1 max-md:hidden">
            <Kbd>J</Kbd> and <Kbd>K</Kbd> move between them.
          </span>
        </>
      }
      actions={
        <>
          <ProcedureFilter value={name} onChange={(chosen) => setUrl({ name: chosen })} />
          <Select
            label="Kind"
            value={awaiting ?? ''}
            options={KINDS}
            onChange={(chosen) => setUrl({ awaiting: chosen })}
          />
          <SearchBox
            label="Started by"
            value={actor ?? ''}
            onChange={(typed) => setUrl({ actor: typed })}
            className="w-36 md:w-40"
          />
        </>
      }
    >
      <Loaded query={inbox}>
        {({ items, hasMore }) => <Queue key={[name, awaiting, actor].join()} waiting={items} hasMore={hasMore} />}
      </Loaded>
    </Workspace>
  );
}
