import { Refusal } from '../engine/refusal.ts';
import { expectedAnswer } from '../engine/values/fit.ts';
import { checkJson, parseJson } from '../engine/values/json.ts';
import type { Question } from '../format/schema.ts';
import { hasType, type Json, readBoolean, readNumber, typePhrase, type ValueType } from '../format/values.ts';

const readYesNo = (text: string): boolean | undefined => readBoolean(text.replace(/^y$/i, 'yes').replace(/^n$/i, 'no'));

const unfit = (name: string, expected: string): Refusal =>
  new Refusal('invalid_input', `${name} must be ${expected}.`, { missing: [], invalid: [name] });

/** What a person typed for a key of this type, at a prompt or in a form. Throws a Refusal that says what is wanted. */
export function readTyped(text: string, type: ValueType, name: string): Json {
  if (type === 'string') return text;
  const typed = text.trim();
  const isNumeric = type === 'integer' || type === 'float';
  if (isNumeric && /^[-+]?\d+$/.test(typed) && !Number.isSafeInteger(Number(typed))) {
    throw unfit(name, 'under 2^53, past which it would be rounded');
  }
  const value =
    type === 'boolean' ? readYesNo(typed) : isNumeric ? readNumber(typed) : parseJson(typed, name, 'invalid_input');
  if (!hasType(value, type)) {
    const hint =
      isNumeric && /\d[, ]\d/.test(typed) ? ', with no thousands separator, and a point before any decimals' : '';
    throw unfit(name, (type === 'boolean' ? 'yes or no' : typePhrase(type)) + hint);
  }
  checkJson(value, name, 'invalid_input');
  return value;
}

/** Likewise for a question. A label may be typed in any letter case, where that leaves no doubt. */
export function readTypedAnswer(text: string, question: Question, name: string): Json {
  if (question.type === 'noul') return readTyped(text, 'boolean', name);
  const typed = text.trim();
  const options = Object.keys(question.criteria);
  const matches = options.includes(typed)
    ? [typed]
    : options.filter((option) => option.toLowerCase() === typed.toLowerCase());
  if (matches[0] === undefined || matches.length > 1) throw unfit(name, expectedAnswer(question));
  return question.type === 'score' ? Number(matches[0]) : matches[0];
}
