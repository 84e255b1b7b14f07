import { parse } from 'lossless-json';
import { LIMITS } from '../../format/limits.ts';
import { positionAt } from '../../format/read/text.ts';
import { fail, messageOf, reading } from '../errors.ts';
import { exactFloat, exactInteger, isIntegerText } from '../values.ts';

/** A string or comment that is never closed runs to the end, so that no text is searched twice. */
const TOKEN =
  /"[^"\\]*(?:\\.[^"\\]*)*"?|'[^'\\]*(?:\\.[^'\\]*)*'?|\/\/[^\n]*|\/\*.*?(?:\*\/|$)|[\p{L}\d_$.+-]+|\s+|./gsu;

/** JSON.parse can keep a number's digits too, but does not say where it met an unexpected token. */
const parseStrictly = (json: string): unknown =>
  parse(json, undefined, {
    parseNumber: (digits) => (isIntegerText(digits) ? exactInteger(BigInt(digits)) : exactFloat(Number(digits))),
    onDuplicateKey: ({ newValue }) => newValue,
  });

const doubleQuoted = (token: string): string =>
  `"${token.slice(1, -1).replace(/\\.|"/gs, (found) => (found === '"' ? '\\"' : found === "\\'" ? "'" : found))}"`;

/**
 * Mends only what has one meaning: comments, commas, single quotes and bare keys. Repairing libraries also
 * complete a text that was cut short, which would pass off half of a model's reply as the whole. Lines stay put.
 */
function strictForm(loose: string): string {
  const pieces: string[] = [];
  let last = -1;
  for (const [token] of loose.matchAll(TOKEN)) {
    if (/^(\s|\/[/*])/.test(token)) {
      pieces.push(token.replace(/\S/g, ' '));
      continue;
    }
    const before = pieces[last] ?? ':';
    if (token === ':' && /^[\p{L}\d_$]/u.test(before)) pieces[last] = `"${before}"`;
    if (/^[}\]]/.test(token) && before === ',') pieces[last] = ' ';
    if (!/^[{[,:]/.test(before) && !/^[}\],:]/.test(token)) pieces.push(',');
    last = pieces.push(/^'.*'$/s.test(token) ? doubleQuoted(token) : token) - 1;
  }
  return pieces.join('');
}

/** JSON as people and models write it. Blank text is nil. */
export function parseLooseJson(source: string): unknown {
  try {
    return parseStrictly(source);
  } catch {
    const json = strictForm(source);
    try {
      return json.trim() === '' ? undefined : parseStrictly(json);
    } catch (error) {
      if (error instanceof RangeError) fail(`the JSON is nested deeper than ${LIMITS.jsonDepth} levels`);
      const cause = messageOf(error).replace(/at position (\d+)/, (_, at) => `on line ${positionAt(json, +at).line}`);
      return fail(`this is not JSON: ${cause}`);
    }
  }
}

export const parseJsonLines = (source: string): unknown[] =>
  source
    .split('\n')
    .flatMap((line, index) => (line.trim() ? [reading(`line ${index + 1}`, () => parseLooseJson(line))] : []));
