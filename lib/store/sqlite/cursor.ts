import { Refusal } from '../../engine/refusal.ts';

/** The row number that a newest-first page starts below. */
export function below(cursor: string | undefined): number {
  if (cursor === undefined) return Number.MAX_SAFE_INTEGER;
  if (!/^\d{1,15}$/.test(cursor)) throw new Refusal('invalid_request', '"cursor" must be one from a Link header.');
  return Number(cursor);
}
