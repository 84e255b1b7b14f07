import type { Procedure } from '../format/procedure.ts';
import { didYouMean, quote, quoteAll } from '../format/wording.ts';
import { getRequesterIds } from './approvals.ts';
import type { Start } from './commands.ts';
import type { Entry, Inherited } from './log/events.ts';
import { condensePayload } from './log/expand.ts';
import { applyEntry, runBefore } from './log/fold.ts';
import { Refusal } from './refusal.ts';
import type { Run } from './run.ts';

export interface ForkPoint {
  at: string;
  /** Which time at that step, counted from 1. The last, by default. */
  visit?: number;
}

/** The steps that a log has completed, as a fork of it holds them. */
export const inheritedSteps = (log: readonly Entry[]): Inherited[] =>
  log.flatMap((entry): Inherited[] => {
    if (entry.type !== 'step' && entry.type !== 'inherited') return [];
    const { actor, at, ...completion } = { actor: entry.actor, at: entry.at, ...entry.payload };
    return [{ type: 'inherited', step: entry.step, payload: { ...condensePayload(completion), actor, at } }];
  });

/** Each time that a run came to a step: the step, and the run's version on arrival. */
function listArrivals(procedure: Procedure, parent: Run, log: readonly Entry[]): { step: string; version: number }[] {
  const run = runBefore(parent, log[0]);
  const arrivals = [];
  for (const entry of log) {
    applyEntry(procedure, run, entry);
    if (run.arrivedAt === entry.seq) arrivals.push({ step: run.step, version: run.version });
  }
  return arrivals;
}

/** What starts a run from where `parent` stood on coming to a step. It holds all that it needs of the parent's log. */
export function planFork(procedure: Procedure, parent: Run, log: readonly Entry[], { at, visit }: ForkPoint): Start {
  const arrivals = listArrivals(procedure, parent, log);
  const visits = arrivals.filter(({ step }) => step === at);
  const version = visits.at(visit === undefined ? -1 : visit - 1)?.version;
  if (version === undefined) {
    const reached = [...new Set(arrivals.map(({ step }) => step))];
    const message =
      visits.length > 0
        ? `Run ${parent.id} has no visit ${visit} to step ${quote(at)}: its last is visit ${visits.length}.`
        : `Run ${parent.id} never came to a step ${quote(at)}. It came to ${quoteAll(reached)}.${didYouMean(at, reached)}`;
    throw new Refusal('invalid_input', message, { missing: [], invalid: [visits.length > 0 ? 'visit' : 'at'] });
  }
  const requesters = procedure.approvals.size > 0 && { requesters: getRequesterIds(parent) };
  const before = log.slice(0, version);
  return {
    input: (log[0] as Extract<Entry, { type: 'start' }>).payload.input,
    parent: { run_id: parent.id, step: at, version, head: (before.at(-1) as Entry).hash, ...requesters },
    inherited: inheritedSteps(before),
  };
}
