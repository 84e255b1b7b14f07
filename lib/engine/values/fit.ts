import type { Field, Question } from '../../format/schema.ts';
import { answersTo } from '../../format/steps/decision.ts';
import { describeValue, hasType, isObject, type Json, own, typePhrase } from '../../format/values.ts';
import { nearest, quote, quoteAll } from '../../format/wording.ts';
import { Refusal, type RefusalKind } from '../refusal.ts';

/** For each key wanted: what is wrong with a value for it, if anything. */
export type Shape = ReadonlyMap<string, (value: Json) => string | undefined>;

export interface Mismatch {
  message: string;
  missing: string[];
  /** Keys of the wrong type, and keys that were not asked for. */
  invalid: string[];
}

export const MOST_FAULTS_NAMED = 20;

export const shapeOfFields = (fields: readonly Field[]): Shape =>
  new Map(
    fields.map(({ name, type }) => [
      name,
      (value) => (hasType(value, type) ? undefined : `must be ${typePhrase(type)}, not ${describeValue(value)}`),
    ]),
  );

export function expectedAnswer(question: Question): string {
  if (question.type === 'noul') return 'true or false';
  if (question.type === 'choice') return `one of ${quoteAll(Object.keys(question.criteria))}`;
  return `a level from 0 to ${question.criteria.length - 1}, as a number`;
}

export const shapeOfQuestions = (questions: Readonly<Record<string, Question>>): Shape =>
  new Map(
    Object.entries(questions).map(([name, question]) => [
      name,
      (value) => (answersTo(question).includes(value) ? undefined : `must be ${expectedAnswer(question)}`),
    ]),
  );

/** How `value` differs from having exactly the keys of `shape`, if it does. `what` opens the message. */
export function findMismatch(value: Json, shape: Shape, what: string): Mismatch | undefined {
  if (!isObject(value)) {
    const keys = [...shape.keys()];
    const wanted = keys.length > 0 ? `a JSON object with ${quoteAll(keys)}` : 'an empty JSON object';
    return { message: `${what} must be ${wanted}, not ${describeValue(value)}.`, missing: keys, invalid: [] };
  }
  const missing = [...shape.keys()].filter((key) => own(value, key) === undefined);
  const invalid: string[] = [];
  const faults = missing.map((key) => `${quote(key)} is missing`);
  for (const [key, item] of Object.entries(value)) {
    if (item === undefined) continue;
    const check = shape.get(key);
    const fault = check ? check(item) : surplus(key, faults.length < MOST_FAULTS_NAMED ? shape.keys() : []);
    if (!fault) continue;
    invalid.push(key);
    if (faults.push(`${quote(key)} ${fault}`) > MOST_FAULTS_NAMED) break;
  }
  if (faults.length === 0) return undefined;
  const more = faults.length > MOST_FAULTS_NAMED ? '; and more' : '';
  return {
    message: `${what} does not fit: ${faults.slice(0, MOST_FAULTS_NAMED).join('; ')}${more}.`,
    missing,
    invalid,
  };
}

function surplus(key: string, wanted: Iterable<string>): string {
  const meant = nearest(key, wanted);
  return `is not asked for${meant ? ` (did you mean ${quote(meant)}?)` : ''}`;
}

export function assertFit(
  value: Json,
  shape: Shape,
  { what, kind, step }: { what: string; kind: RefusalKind; step: string },
): asserts value is Record<string, Json> {
  const misfit = findMismatch(value, shape, what);
  if (misfit)
    throw new Refusal(kind, misfit.message, { location: step, missing: misfit.missing, invalid: misfit.invalid });
}
