import { Refusal } from '../engine/refusal.ts';
import type { RunFilter } from './store.ts';

/** The numbers, from `from` up to and not including `to`, that are left once a cursor has been passed. */
export function positionRange(filter: Pick<RunFilter, 'cursor' | 'from' | 'to' | 'order'>): {
  from: number;
  to: number;
} {
  const { cursor, order, from = 0, to = Number.MAX_SAFE_INTEGER } = filter;
  if (cursor === undefined) return { from, to };
  if (!/^\d{1,16}$/.test(cursor)) throw new Refusal('invalid_request', '"cursor" must be one from a Link header.');
  return order === 'oldest'
    ? { from: Math.max(from, Number(cursor) + 1), to }
    : { from, to: Math.min(to, Number(cursor)) };
}
