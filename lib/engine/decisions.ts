import { describeFaults } from '../format/read/schema-faults.ts';
import type { Question, StepOf } from '../format/schema.ts';
import { answersTo, branchFor, getThreshold } from '../format/steps.ts';
import { isObject, type Json, type JsonObject, own } from '../format/values.ts';
import { quote } from '../format/wording.ts';
import { type Attribution, attributionSchema, type Event, type Payload, type ReviewItem } from './log/events.ts';
import { Refusal } from './refusal.ts';
import { assertFit, findMismatch, MOST_FAULTS_NAMED, shapeOfQuestions } from './values/fit.ts';
import { checkJson } from './values/json.ts';

type Decision = StepOf<'decision'>;
type Asking = Pick<Decision, 'name' | 'questions'>;

const MANUAL: Attribution = { resolver: 'manual', model: null, confidence: null, reviewed: false };

/** Thresholds are compared at four decimals, where 0.65 − 0.5 is exactly 0.15. */
export const inTenThousandths = (value: number): number => Math.round(value * 10_000);

const decided = (step: Decision, input: JsonObject, answers: JsonObject, attribution: Attribution): Event => ({
  type: 'step',
  step: step.name,
  payload: { kind: 'decision', input, result: { answers }, attribution },
});

function assertAnswers(step: Decision, answers: Json): asserts answers is JsonObject {
  const what = `The answer to step ${quote(step.name)}`;
  assertFit(answers, shapeOfQuestions(step.questions), { what, kind: 'invalid_input', step: step.name });
}

/** Completes a decision, unless a model gave it and is not sure enough, or it is `drawn` for a spot check: then it is a proposal. */
export function decide(step: Decision, input: JsonObject, answers: Json, claimed: unknown, drawn: boolean): Event {
  assertAnswers(step, answers);
  const attribution = readAttribution(step, claimed);
  if (attribution.resolver === 'manual' || attribution.reviewed) return decided(step, input, answers, attribution);
  const doubted = doubts(step, answers, attribution);
  const review = drawn ? [...doubted, ...spotChecks(step, attribution, doubted)] : doubted;
  if (review.length === 0) return decided(step, input, answers, attribution);
  return { type: 'proposal', step: step.name, payload: { answers, attribution, review } };
}

/** Completes a decision under review: the model's answers, with the reviewer's overrides. */
export function settle(
  step: Decision,
  input: JsonObject,
  proposal: Payload<'proposal'>,
  overrides: Json,
  claimed: unknown,
): Event {
  if (readAttribution(step, claimed).resolver !== 'manual')
    throw badAttribution(step, 'a model cannot settle a review.');
  const given = isObject(overrides) && Object.entries(overrides).filter(([, value]) => value !== undefined);
  const answers = given ? { ...proposal.answers, ...Object.fromEntries(given) } : overrides;
  assertAnswers(step, answers);
  return decided(step, input, answers, { ...proposal.attribution, reviewed: true, proposed: proposal.answers });
}

const spotChecks = (step: Decision, { confidence }: Attribution, doubted: readonly ReviewItem[]): ReviewItem[] =>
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

/** A model that performed a task is recorded by its name and its tokens. A task has no confidence and no review. */
export function taskAttribution({ name }: StepOf<'client_task'>, claimed: unknown): Attribution | undefined {
  const attribution = readAttribution({ name, questions: {} }, claimed);
  if (attribution.resolver === 'manual') return undefined;
  if (attribution.resolver === 'llm' && !attribution.reviewed) return attribution;
  throw badAttribution({ name }, 'a task takes only the "llm" resolver, and no review.');
}

const badAttribution = (step: { name: string }, fault: string): Refusal =>
  new Refusal('invalid_input', `The attribution is malformed: ${fault}`, {
    location: step.name,
    missing: [],
    invalid: ['attribution'],
  });

function readAttribution(step: Asking, claimed: unknown): Attribution {
  if (claimed === undefined || claimed === null) return MANUAL;
  checkJson(claimed, 'The attribution', 'invalid_input');
  const parsed = attributionSchema.safeParse(claimed);
  const fault = parsed.success
    ? inconsistency(step, parsed.data)
    : describeFaults(parsed.error, claimed)
        .slice(0, MOST_FAULTS_NAMED)
        .map(({ message }) => message)
        .join(' ');
  if (fault || !parsed.success) throw badAttribution(step, fault ?? '');
  return parsed.data;
}

function inconsistency({ questions }: Asking, attribution: Attribution): string | undefined {
  const { resolver, model, confidence, probabilities, usage, reviewed, proposed } = attribution;
  if (resolver === 'manual') {
    const fromModel = model || confidence || probabilities || usage || reviewed || proposed;
    return fromModel ? 'a manual answer has no model, confidence, proposal or review.' : undefined;
  }
  const unasked = Object.keys({ ...confidence, ...probabilities }).find((name) => !Object.hasOwn(questions, name));
  if (unasked !== undefined) return `the step has no question ${quote(unasked)}.`;
  for (const [name, odds] of Object.entries(probabilities ?? {})) {
    const labels = answersTo(questions[name] as Question).map(branchFor);
    const stranger = Object.keys(odds).find((label) => !labels.includes(label));
    if (stranger !== undefined) return `${quote(stranger)} is no answer to ${quote(name)}.`;
  }
  if (reviewed !== Boolean(proposed)) return '"reviewed": true and "proposed" go together.';
  return proposed ? findMismatch(proposed, shapeOfQuestions(questions), '"proposed"')?.message : undefined;
}
