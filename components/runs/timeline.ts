import type { Entry } from '@/lib/engine/log/events.ts';

type EntryOf<Type extends Entry['type']> = Extract<Entry, { type: Type }>;

/** One try at one step. A retry is another, and so is each turn of a loop. Times are in milliseconds. */
export interface Attempt {
  step: string;
  /** The entry before it began, which tells it from every other. */
  id: number;
  from: number;
  /** Only a script under a lease counts as work: the log cannot tell a person's work from their absence. */
  workFrom: number;
  to: number;
  retry?: EntryOf<'retry'>;
  proposal?: EntryOf<'proposal'>;
  claim?: EntryOf<'claim'>;
  /** It was done in the run that this one is a fork of. */
  isInherited?: boolean;
  /** Absent while it is open. */
  ending?: EntryOf<'step' | 'failure' | 'cancel'>;
}

/** `open` names the step at which a live run stands, and the time. */
export function groupAttempts(log: readonly Entry[], open?: { step: string; now: number }): Attempt[] {
  const attempts: Attempt[] = [];
  let current: Pick<Attempt, 'id' | 'from' | 'retry' | 'proposal' | 'claim' | 'isInherited'> | undefined;

  function close(step: string, at: number, ending?: Attempt['ending']): void {
    if (!current) return;
    // Servers' clocks, and the browser's, may disagree a little.
    const to = Math.max(at, current.from);
    const workFrom = Math.max(current.from, Math.min(to, current.claim ? Date.parse(current.claim.at) : to));
    attempts.push({ ...current, step, workFrom, to, ending });
  }

  for (const entry of log) {
    if (entry.type === 'retry' || entry.type === 'proposal' || entry.type === 'claim') {
      if (current) Object.assign(current, { [entry.type]: entry });
      continue;
    }
    const at = Date.parse(entry.at);
    if (entry.type === 'inherited') {
      if (current) current.isInherited = true;
      close(entry.step, at, { ...entry, type: 'step', actor: entry.payload.actor, at: entry.payload.at });
    } else if (entry.type !== 'start') close(entry.step, at, entry);
    current = { id: entry.seq, from: attempts.at(-1)?.to ?? at };
  }
  if (open) close(open.step, open.now);
  return attempts;
}

export function timeSpent(attempts: readonly Attempt[]): { waiting: number; working: number } {
  return {
    waiting: attempts.reduce((sum, { from, workFrom }) => sum + workFrom - from, 0),
    working: attempts.reduce((sum, { workFrom, to }) => sum + to - workFrom, 0),
  };
}
