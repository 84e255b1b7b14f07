import type { AttributionInput } from '../../engine/log/events.ts';
import type { Question } from '../../format/schema.ts';
import { answersTo } from '../../format/steps/decision.ts';
import { branchFor } from '../../format/steps/router.ts';
import type { Json, JsonObject } from '../../format/values.ts';

export type Random = () => number;

/** Park and Miller's generator, so that the demo has the same shape every time. */
export function seeded(seed: number): Random {
  let state = seed;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

export const pick = <Item>(items: readonly Item[], random: Random): Item =>
  items[Math.floor(random() * items.length)] as Item;

/** Answers as a model would that is mostly sure, and is wrong only where it is unsure enough to be reviewed. */
export function scriptedModel(
  { questions, thresholds }: { questions: Record<string, Question>; thresholds: Record<string, number> },
  right: JsonObject,
  random: Random,
): { answer: JsonObject; attribution: AttributionInput } {
  const [answer, confidence, probabilities] = [
    {} as JsonObject,
    {} as Record<string, number>,
    {} as Record<string, Record<string, number>>,
  ];
  for (const [name, question] of Object.entries(questions)) {
    const sure = Math.round((0.99 - 0.48 * random() ** 2.5) * 100) / 100;
    const reviewed = sure < (thresholds[name] ?? 0) + (question.type === 'noul' ? 0.5 : 0) - 0.001;
    const others = answersTo(question).filter((option) => option !== right[name]);
    const said = reviewed && random() > sure ? pick(others, random) : (right[name] as Json);
    const odds = answersTo(question).map((option) => [
      branchFor(option),
      option === said ? sure : Number(((1 - sure) / others.length).toFixed(4)),
    ]);
    [answer[name], confidence[name], probabilities[name]] = [said, sure, Object.fromEntries(odds)];
  }
  return { answer, attribution: { resolver: 'llm', model: 'scripted-demo-model', confidence, probabilities } };
}
