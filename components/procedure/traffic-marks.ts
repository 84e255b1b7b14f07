import type { RowOf } from '@/lib/protocol/governance/governance.ts';
import { connectionId, INPUT } from '../graph/layout.ts';
import type { Marks } from '../graph/marks.ts';
import { duration } from '../ui/format.ts';

const [THINNEST, THICKEST] = [1.25, 5];

/** An edge is as thick as it is busy, a branch has its count, and a step says how long runs stay at it. */
export function trafficMarks(rows: readonly RowOf<'traffic'>[]): Marks {
  const counts = new Map<string, number>();
  for (const row of rows) counts.set(connectionId(row), (counts.get(connectionId(row)) ?? 0) + row.count);
  const busiest = Math.max(1, ...counts.values());
  const reached = new Set([rows[0]?.from, ...rows.filter(({ count }) => count > 0).map(({ to }) => to)]);
  const waits = new Map(rows.map(({ from, wait_seconds }) => [from, wait_seconds]));
  return {
    step(name) {
      const seconds = waits.get(name);
      return { faded: !reached.has(name), note: seconds ? duration(seconds * 1_000) : undefined };
    },
    route(connection) {
      if (connection.from === INPUT) return undefined;
      const count = counts.get(connectionId(connection)) ?? 0;
      if (count === 0) return { faded: true, note: connection.when.length > 0 ? '0' : undefined };
      return {
        tone: 'accent',
        note: connection.when.length > 0 ? count.toLocaleString() : undefined,
        width: THINNEST + ((THICKEST - THINNEST) * count) / busiest,
      };
    },
  };
}
