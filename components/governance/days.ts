import type { RowOf } from '@/lib/protocol/governance/governance.ts';

export type Day = RowOf<'activity'>;

export const DAY_MS = 86_400_000;
const [FEWEST_DAYS, MOST_DAYS] = [14, 60];

/** Oldest first and with no gaps, so that a quiet day shows as one. It ends on the last day that had a run. */
export function everyDay(rows: readonly Day[]): Day[] {
  if (rows.length === 0) return [];
  const byTime = new Map(rows.map((row) => [Date.parse(row.day), row]));
  const last = Math.max(...byTime.keys());
  const length = Math.max(FEWEST_DAYS, Math.min(MOST_DAYS, (last - Math.min(...byTime.keys())) / DAY_MS + 1));
  return Array.from({ length }, (_, index) => {
    const time = last - (length - 1 - index) * DAY_MS;
    const day = new Date(time).toISOString().slice(0, 10);
    return byTime.get(time) ?? { day, runs: 0, done: 0, failed: 0, cancelled: 0, paused: 0, running: 0, run_ids: [] };
  });
}

/** The least round number that holds `most`, and whose half is whole. */
export function axisTop(most: number): number {
  const unit = 10 ** Math.floor(Math.log10(Math.max(1, most)));
  return [1, 2, 3, 4, 5, 6, 8, 10].map((times) => times * unit).find((top) => top >= most && top % 2 === 0) as number;
}
