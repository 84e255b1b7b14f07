import { describe, expect, test } from 'vitest';
import { LIMITS } from '../../format/limits.ts';
import { refusalOf } from '../testing/driver.ts';
import { checkJson, parseJson } from './json.ts';

function read(source) {
  const value = parseJson(source, 'The input', 'invalid_input');
  checkJson(value, 'The input', 'invalid_input');
  return value;
}
const check = (value) => () => checkJson(value, 'The input', 'invalid_input');
const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);

describe('numbers', () => {
  test.each(['9007199254740991', '-9007199254740991', '1e300', '0.12345678901234567890123456', `"${'9'.repeat(30)}"`])(
    '%s is kept',
    (text) => {
      expect(read(`{"id": ${text}}`)).toEqual({ id: JSON.parse(text) });
    },
  );

  test.each(['9007199254740993', '-9007199254740993', '9'.repeat(30), `-${'9'.repeat(30)}`, '1e999'])(
    '%s is refused by name',
    (text) => {
      expect(refusalOf(() => read(`{"order": {"ids": [1, ${text}]}}`))).toMatchObject({
        kind: 'invalid_input',
        invalid: ['order'],
        message: expect.stringMatching(/"order\.ids\[1\]".*as a string/),
      });
    },
  );
});

describe('limits', () => {
  test('100 levels pass', () => {
    expect(JSON.stringify(read(nested(100)))).toBe(nested(100));
  });

  test.each([101, 100_000])('%i levels do not', (depth) => {
    expect(refusalOf(() => read(nested(depth)))).toMatchObject({
      kind: 'limit_exceeded',
      message: expect.stringContaining('100 levels'),
    });
  });

  test('nor does a value that holds itself', () => {
    const loop = {};
    loop.self = loop;
    expect(refusalOf(check(loop)).kind).toBe('limit_exceeded');
  });

  test('16 MiB is counted in bytes of JSON', () => {
    const fits = 'é'.repeat(LIMITS.valueBytes / 2 - 1);
    expect(check(fits)).not.toThrow();
    expect(refusalOf(check(`${fits}x`)).message).toContain('16 MiB');
  });
});

test.each([
  [1n],
  [new Map()],
  [new Date(0)],
  [Uint8Array.of(1)],
  [() => 1],
  [Symbol('s')],
  [Number.NaN],
  [[undefined]],
  [{ toJSON: () => 1 }],
])('%o would not come back from storage as it went in', (value) =>
  expect(refusalOf(check({ key: value }))).toMatchObject({ kind: 'invalid_input', invalid: ['key'] }),
);

describe('text', () => {
  test('may open with a byte order mark', () => {
    expect([read('\uFEFF{}'), read(new TextEncoder().encode('\uFEFF{}'))]).toEqual([{}, {}]);
  });

  test.each([
    [' ', 'it is empty'],
    ['{\n  "a": 1,\n}', 'line 3, column 1'],
    [Uint8Array.of(0xff, 0xfe), 'not UTF-8'],
  ])('%j is refused with the reason', (source, reason) => {
    expect(refusalOf(() => read(source)).message).toContain(reason);
  });

  test.each(['sk-secret', '{"a long key before it": sk-secret-and-more-after-it}'])(
    '%s is not quoted back',
    (source) => {
      expect(refusalOf(() => read(source)).message).toBe("The input is not valid JSON: Unexpected token 's'.");
    },
  );
});

test.each([
  ['```json\n{}\n```', 'Markdown fence'],
  ['// note\n{}', 'a comment'],
  ['{"a": “b”}', 'straight double quotes'],
  ['{"a":\u00a01}', 'no-break space'],
  ['[1,]', 'last comma'],
])('%j is refused for %s', (text, cause) => {
  expect(() => parseJson(text, 'The input', 'invalid_input')).toThrow(cause);
});
