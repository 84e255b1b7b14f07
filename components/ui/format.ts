const UNITS = [
  ['d', 86_400_000],
  ['h', 3_600_000],
  ['m', 60_000],
  ['s', 1_000],
] as const;

/** At most two units: 340ms, 4.2s, 3m 5s, 2d 4h. */
export function duration(ms: number): string {
  if (ms < 1_000) return `${Math.max(0, Math.floor(ms))}ms`;
  if (ms < 10_000) return `${Math.floor(ms / 100) / 10}s`;
  const parts = UNITS.map(([unit, size], index) => ({
    unit,
    count: Math.floor((ms % (UNITS[index - 1]?.[1] ?? Number.POSITIVE_INFINITY)) / size),
  }));
  const first = parts.findIndex(({ count }) => count > 0);
  return parts
    .slice(first, first + 2)
    .filter(({ count }) => count > 0)
    .map(({ count, unit }) => count + unit)
    .join(' ');
}

export const ago = (ms: number): string => (ms < 60_000 ? 'just now' : `${duration(ms).split(' ')[0]} ago`);

export { percent } from '@/lib/format/wording.ts';

export const counted = (count: number, noun: string, plural = `${noun}s`): string =>
  `${count.toLocaleString()} ${count === 1 ? noun : plural}`;

export const shortRevision = (revision: string): string => revision.slice(0, 8);
