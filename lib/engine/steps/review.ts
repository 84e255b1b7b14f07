/** Which of a model's answers a person must look at. */
import type { StepOf } from '../../format/schema.ts';
import { getThreshold } from '../../format/steps/decision.ts';
import { type JsonObject, own } from '../../format/values.ts';
import type { Attribution, ReviewItem } from '../log/events.ts';

type Decision = StepOf<'decision'>;

/** Thresholds are compared at four decimals, where 0.65 − 0.5 is exactly 0.15. */
export const inTenThousandths = (value: number): number => Math.round(value * 10_000);

export const spotChecks = (step: Decision, { confidence }: Attribution, doubted: readonly ReviewItem[]): ReviewItem[] =>
  Object.entries(step.questions)
    .filter(([name]) => !doubted.some(({ question }) => question === name))
    .map(([name, question]) => ({
      question: name,
      type: question.type,
      threshold: getThreshold(step, name, question),
      reason: 'drawn for a spot check',
      confidence: own(confidence ?? {}, name),
      spot_check: true,
    }));

export function doubts(step: Decision, answers: JsonObject, attribution: Attribution): ReviewItem[] {
  return Object.entries(step.questions).flatMap(([name, question]): ReviewItem[] => {
    const threshold = getThreshold(step, name, question);
    const confidence = own(attribution.confidence ?? {}, name) ?? null;
    const item = { question: name, type: question.type, threshold };
    if (confidence === null) return [{ ...item, reason: 'the model gave no confidence', confidence }];

    const sureness = inTenThousandths(confidence);
    if (question.type === 'noul') {
      const noul = (answers[name] ? sureness : 10_000 - sureness) / 10_000;
      return sureness - 5_000 < inTenThousandths(threshold)
        ? [{ ...item, reason: `within ${threshold} of 0.5`, noul }]
        : [];
    }
    const probabilities = own(attribution.probabilities ?? {}, name);
    const doubt = {
      ...item,
      reason: `confidence below ${threshold}`,
      confidence,
      ...(probabilities && { probabilities }),
    };
    return sureness < inTenThousandths(threshold) ? [doubt] : [];
  });
}
