import { inMib, LIMITS } from '../../format/limits.ts';
import type { Procedure } from '../../format/procedure.ts';
import { Refusal } from '../refusal.ts';
import { branchTaken } from '../steps/router.ts';
import { behaviourFor } from '../steps.ts';
import type { Entry, HistoryEntry, Progress } from './events.ts';
import { abridge, expandLog } from './expand.ts';

/** An expanded entry in the protocol's shape, if it is a step or a failed attempt at one. */
export function toHistoryEntry({ step, actor, at, ...event }: Entry): HistoryEntry | undefined {
  if (event.type === 'step') {
    const { kind, input, ...rest } = event.payload;
    return { step, kind, input: input ?? rest.result, ...rest, actor, at };
  }
  if (event.type === 'inherited') return { step, input: {}, ...event.payload, inherited: true };
  if (event.type !== 'failure') return undefined;
  const { step_kind, input = {}, failure, ...named } = event.payload;
  const { error, message, ...detail } = failure;
  return {
    step,
    kind: 'error',
    step_kind,
    ...named,
    input,
    result: { error: message, kind: error, ...detail },
    actor,
    at,
  };
}

/** A history's entries, one at a time. In a brief one, the first step's input is still whole, since it is the run's. */
export function historyMaker(detail?: 'brief'): (expanded: Entry) => HistoryEntry | undefined {
  let isFirst = true;
  return (entry) => {
    const item = toHistoryEntry(detail === 'brief' && !isFirst ? abridge(entry) : entry);
    if (item) isFirst = false;
    return item;
  };
}

/** Nothing, if as JSON it would be longer than `maxLength`. */
export function historyWithin(
  procedure: Procedure,
  log: Iterable<Entry>,
  maxLength: number,
  detail?: 'brief',
): HistoryEntry[] | undefined {
  const history: HistoryEntry[] = [];
  const toItem = historyMaker(detail);
  let length = 0;
  for (const entry of expandLog(procedure, log)) {
    const item = toItem(entry);
    if (!item) continue;
    length += JSON.stringify(item).length;
    if (length > maxLength) return undefined;
    history.push(item);
  }
  return history;
}

export function buildHistory(procedure: Procedure, log: Iterable<Entry>, detail?: 'brief'): HistoryEntry[] {
  const history = historyWithin(procedure, log, LIMITS.historyBytes, detail);
  if (history) return history;
  const message = `The run's history would be over the limit of ${inMib(LIMITS.historyBytes)}. It has each step's inputs: pass large data by its path.`;
  throw new Refusal('limit_exceeded', message);
}

/** The steps that a call passed, but for the one that ends the run. */
export function summarizeSteps(procedure: Procedure, entries: readonly Entry[]): Progress[] {
  const lines: Progress[] = [];
  for (const { type, step, payload } of entries) {
    if (type !== 'step') continue;
    const { kind, result, attribution, seconds } = payload;
    const to = behaviourFor(payload).next(procedure.step(step), result);
    if (to === null) continue;
    const line: Progress = { event: 'step', step, kind };
    if (branchTaken(payload) !== undefined) line.to = to;
    if (attribution) line.resolver = attribution.resolver;
    if (seconds !== undefined) line.seconds = seconds;
    lines.push(line);
  }
  return lines;
}
