import { describeFaults } from '../../format/read/schema-faults.ts';
import type { Question, StepOf } from '../../format/schema.ts';
import { answersTo } from '../../format/steps/decision.ts';
import { branchFor } from '../../format/steps/router.ts';
import { quote } from '../../format/wording.ts';
import { type Attribution, attributionSchema } from '../log/events.ts';
import { Refusal } from '../refusal.ts';
import { findMismatch, MOST_FAULTS_NAMED, shapeOfQuestions } from '../values/fit.ts';
import { checkJson } from '../values/json.ts';

type Asking = Pick<StepOf<'decision'>, 'name' | 'questions'>;

const MANUAL: Attribution = { resolver: 'manual', model: null, confidence: null, reviewed: false };

/** A model that performed a task is recorded by its name and its tokens. A task has no confidence and no review. */
export function taskAttribution({ name }: StepOf<'client_task'>, claimed: unknown): Attribution | undefined {
  const attribution = readAttribution({ name, questions: {} }, claimed);
  if (attribution.resolver === 'manual') return undefined;
  if (attribution.resolver === 'llm' && !attribution.reviewed) return attribution;
  throw badAttribution({ name }, 'a task takes only the "llm" resolver, and no review.');
}

export const badAttribution = (step: { name: string }, fault: string): Refusal =>
  new Refusal('invalid_input', `The attribution is malformed: ${fault}`, {
    location: step.name,
    missing: [],
    invalid: ['attribution'],
  });

export function readAttribution(step: Asking, claimed: unknown): Attribution {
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
