import { expect, test } from 'vitest';
import { choice, NOUL, SCORE } from '../format/testing/skills.ts';
import { readTyped, readTypedAnswer } from './typed-text.ts';

test.each([
  ['', 'string', ''],
  [' 007 ', 'string', ' 007 '],
  [' 0 ', 'integer', 0],
  ['-2.50', 'float', -2.5],
  ['N', 'boolean', false],
  ['Yes', 'boolean', true],
  ['{"a": [1]}', 'object', { a: [1] }],
  ['[]', 'list[*]', []],
])('%j as %s is %j', (text, type, value) => {
  expect(readTyped(text, type, 'key')).toEqual(value);
});

test.each([
  ['', 'integer', 'key must be an integer.'],
  ['1.5', 'integer', 'key must be an integer.'],
  ['1,250', 'float', 'no thousands separator'],
  ['9007199254740993', 'integer', '2^53'],
  ['9007199254740993', 'float', '2^53'],
  ['{"id": 9007199254740993}', 'object', 'integer past 2^53 at "id"'],
  ['[]', 'object', 'key must be an object.'],
  ['maybe', 'boolean', 'yes or no'],
])('%j is no %s', (text, type, message) => {
  expect(() => readTyped(text, type, 'key')).toThrow(message);
});

test('answers are read by the kind of question', () => {
  expect(readTypedAnswer('no', NOUL, 'q')).toBe(false);
  expect(readTypedAnswer(' CALM ', choice('calm', 'angry'), 'q')).toBe('calm');
  expect(readTypedAnswer('0', SCORE, 'q')).toBe(0);
  expect(() => readTypedAnswer('3', SCORE, 'q')).toThrow('a level from 0 to 2');
  expect(() => readTypedAnswer('us', choice('US', 'Us'), 'q')).toThrow('one of "US", "Us"');
});
