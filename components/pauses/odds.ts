import type { Attribution } from '@/lib/engine/log/events.ts';
import { branchFor } from '@/lib/format/steps/router.ts';
import { type Json, own } from '@/lib/format/values.ts';
import type { AskedQuestion } from '../procedure/steps.ts';

/** The least confidence that passes. A yes-or-no question's threshold is a margin around one half. */
export const confidenceNeeded = ({ type, threshold }: Pick<AskedQuestion, 'type' | 'threshold'>): number =>
  type === 'noul' ? 0.5 + threshold : threshold;

/** The probability that a model gave each answer, as far as it said. */
export function answerOdds({ name, type }: AskedQuestion, answer: Json, attribution: Attribution): Map<string, number> {
  const given = own(attribution.probabilities ?? {}, name);
  if (given) return new Map(Object.entries(given));
  const confidence = own(attribution.confidence ?? {}, name);
  if (typeof confidence !== 'number') return new Map();
  const odds = new Map([[branchFor(answer), confidence]]);
  return type === 'noul' ? odds.set(branchFor(!answer), 1 - confidence) : odds;
}
