import type { Question, StepOf } from '../schema.ts';
import { type Json, own } from '../values.ts';
import { declaredInputs, type StepShape, singleExit } from './shape.ts';

const ANSWER_TYPES = { noul: 'boolean', choice: 'string', score: 'integer' } as const;

/** A noul's threshold is a margin around 0.5; the others' is a confidence. */
const DEFAULT_THRESHOLDS = { noul: 0.15, choice: 0.6, score: 0.6 } as const;

export const decision: StepShape<StepOf<'decision'>> = {
  completedBy: 'answer',
  inputs: declaredInputs,
  outputs: ({ questions }) => Object.entries(questions).map(([name, { type }]) => ({ name, type: ANSWER_TYPES[type] })),
  questions: ({ questions }) => questions,
  exits: singleExit,
  resources: () => [],
  settings: ({ history }) => (history ? { history } : {}),
};

export const getThreshold = (step: StepOf<'decision'>, name: string, question: Question): number =>
  own(step.thresholds, name) ?? DEFAULT_THRESHOLDS[question.type];

/** Every value that answers a question. */
export function answersTo(question: Question): Json[] {
  if (question.type === 'noul') return [true, false];
  return question.type === 'choice' ? Object.keys(question.criteria) : question.criteria.map((_, level) => level);
}
