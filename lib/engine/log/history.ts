import type { Entry, HistoryEntry, Progress } from './events.ts';

/** The steps of a log, failed attempts included, in the protocol's shape. */
export function buildHistory(log: readonly Entry[]): HistoryEntry[] {
  return log.flatMap(({ step, actor, at, ...event }): HistoryEntry[] => {
    if (event.type === 'step') {
      const { kind, input, ...rest } = event.payload;
      return [{ step, kind, input: input ?? rest.result, ...rest, actor, at }];
    }
    if (event.type === 'inherited') return [{ step, input: {}, ...event.payload, inherited: true }];
    if (event.type !== 'failure') return [];
    const { step_kind, input, failure } = event.payload;
    const { error, message, ...detail } = failure;
    return [{ step, kind: 'error', step_kind, input, result: { error: message, kind: error, ...detail }, actor, at }];
  });
}

export function summarizeSteps(entries: readonly Entry[]): Progress[] {
  const lines: Progress[] = [];
  for (const entry of entries) {
    if (entry.type !== 'step' || entry.payload.kind === 'end') continue;
    const { kind, result, attribution, seconds } = entry.payload;
    const line: Progress = { event: 'step', step: entry.step, kind };
    if (kind === 'router') line.to = result.to as string;
    if (attribution) line.resolver = attribution.resolver;
    if (seconds !== undefined) line.seconds = seconds;
    lines.push(line);
  }
  return lines;
}
