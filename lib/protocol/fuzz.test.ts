import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Refusal } from '../engine/refusal.ts';
import { answersTo } from '../format/steps/decision.ts';
import { fuzz, textOf } from '../format/testing/fuzz.ts';
import { choice, NOUL, SCORE } from '../format/testing/skills.ts';
import { hasType, VALUE_TYPES } from '../format/values.ts';
import { readTyped, readTypedAnswer } from './typed-text.ts';

const TYPED = textOf(
  ...'019-+.e, yn[]{}":\uFEFFİ',
  'yes',
  'calm',
  'CALM',
  'null',
  '1e999',
  '9007199254740993',
  'length',
  '__proto__',
);

function unlessRefused(read, check) {
  let value;
  try {
    value = read();
  } catch (error) {
    expect(error).toBeInstanceOf(Refusal);
    expect(error.message).toMatch(/^key /);
    return;
  }
  check(value);
}

test('whatever is typed is refused by name, or has its type and is not rounded', async () => {
  await fuzz(fc.tuple(TYPED, fc.constantFrom(...VALUE_TYPES)), ([text, type]) =>
    unlessRefused(
      () => readTyped(text, type, 'key'),
      (value) => {
        expect(hasType(value, type)).toBe(true);
        if (typeof value === 'number' && /^\d+$/.test(text)) expect(BigInt(value)).toBe(BigInt(text));
      },
    ),
  );
});

test('whatever is typed for a question is refused by name, or is one of its answers', async () => {
  await fuzz(fc.tuple(TYPED, fc.constantFrom(NOUL, SCORE, choice('calm', 'Calm', '1'))), ([text, question]) =>
    unlessRefused(
      () => readTypedAnswer(text, question, 'key'),
      (value) => expect(answersTo(question)).toContain(value),
    ),
  );
});
