import type { LoggedRun } from '../api/runs.ts';
import { connectionId, INPUT } from '../graph/layout.ts';
import type { Marks } from '../graph/marks.ts';
import { STATUSES } from './status.tsx';

/** Lights the way that a run has come, and the step at which it stands. */
export function runMarks({ log, step: current, status }: Pick<LoggedRun, 'log' | 'step' | 'status'>): Marks {
  const passed = log.filter(({ type }) => type === 'step' || type === 'inherited').map(({ step }) => step);
  const path = [INPUT, ...passed, ...(status === 'done' ? [] : [current])];
  const taken = new Set(path.slice(1).map((to, index) => connectionId({ from: path[index] as string, to })));
  const visits = new Map<string, number>();
  for (const name of passed) visits.set(name, (visits.get(name) ?? 0) + 1);
  return {
    step(name) {
      if (name === current) return { tone: STATUSES[status].tone, note: status, current: true };
      const count = visits.get(name) ?? 0;
      return count > 0 ? { tone: 'ok', note: count > 1 ? `×${count}` : undefined } : { faded: true };
    },
    route: (connection) => (taken.has(connectionId(connection)) ? { tone: 'ok' } : { faded: true }),
  };
}
