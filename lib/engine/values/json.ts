import { inMib, LIMITS } from '../../format/limits.ts';
import { decodeUtf8, positionAt } from '../../format/read/text.ts';
import type { Json } from '../../format/values.ts';
import { dottedPath, quote } from '../../format/wording.ts';
import { Refusal, type RefusalKind } from '../refusal.ts';

/** From here on JavaScript writes numbers with an exponent, so they can only be meant as floats. */
const EXPONENT_FROM = 1e21;
const LONG_INTEGER = /(?<![\d.])\d{22}\d*(?![\d.eE])/g;
/** Room for the request around a value. */
const ENVELOPE_DEPTH = 2;

/** For a stray character V8 gives no place, so the usual ones are explained. */
const SLIPS: readonly [sign: RegExp, cause: string][] = [
  [/^Unexpected token '`'/, 'it has a Markdown fence, or a backtick'],
  [/^Unexpected token '[/#]'/, 'it has a comment, which JSON does not allow'],
  [/^Unexpected token '['‘“]'/, 'its text must be in straight double quotes'],
  [/^Unexpected token '\u00a0'/, 'it has a no-break space where a plain one must be'],
  [/^Unexpected token '\]'/, 'a "]" comes too soon, as after a last comma'],
];

export const tooLarge = (what: string, limit: number = LIMITS.valueBytes): Refusal =>
  new Refusal('limit_exceeded', `${what} is over the limit of ${inMib(limit)}.`);

export const tooDeep = (what: string): Refusal =>
  new Refusal('limit_exceeded', `${what} is nested deeper than the limit of ${LIMITS.jsonDepth} levels.`);

/** `what` opens each message: "The input", or a file's name. */
export function parseJson(source: string | Uint8Array, what: string, kind: RefusalKind): Json {
  const text = typeof source === 'string' ? source.replace(/^\uFEFF/, '') : decodeUtf8(source);
  if (text === undefined) throw new Refusal(kind, `${what} is not UTF-8 text. Save it as UTF-8.`);
  let value: Json;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new Refusal(kind, `${what} is not valid JSON: ${syntaxFault(text, error as SyntaxError)}.`);
  }
  // Parsing has rounded these, and only the text shows that they were integers.
  const rounded = text.match(LONG_INTEGER);
  if (rounded)
    walk(value, { what, kind, depth: LIMITS.jsonDepth + ENVELOPE_DEPTH, rounded: new Set(rounded.map(Number)) });
  return value;
}

function syntaxFault(text: string, { message }: SyntaxError): string {
  if (text.trim() === '') return 'it is empty';
  const slip = SLIPS.find(([sign]) => sign.test(message))?.[1];
  if (slip) return slip;
  // V8 quotes the text around a stray character, and a piece of a secret would get past the masking of whole ones.
  const unquoted = message.replace(/, (\.\.\.)?".*/s, '').replace(/^".*/s, 'Unexpected word');
  return unquoted.replace(/ in JSON at position (\d+).*| at position (\d+).*/s, (_, inside, after) => {
    const { line, column } = positionAt(text, Number(inside ?? after));
    return ` at line ${line}, column ${column}`;
  });
}

/** Refuses a value that could not be stored and read back exactly, or that is past a limit. */
export function checkJson(value: unknown, what: string, kind: RefusalKind): asserts value is Json {
  walk(value, { what, kind, depth: LIMITS.jsonDepth });
  const text = JSON.stringify(value) ?? '';
  const mayBeOver = text.length * 3 > LIMITS.valueBytes;
  if (mayBeOver && new TextEncoder().encode(text).length > LIMITS.valueBytes) throw tooLarge(what);
}

interface Walk {
  what: string;
  kind: RefusalKind;
  depth: number;
  rounded?: ReadonlySet<number>;
}

function walk(value: unknown, options: Walk, path: (string | number)[] = []): void {
  const fault = faultOf(value, typeof path.at(-1) === 'number', options.rounded);
  if (fault) {
    const place = path.length > 0 ? ` at ${quote(dottedPath(path))}` : '';
    throw new Refusal(options.kind, `${options.what} has ${fault.has}${place}. ${fault.fix}`, {
      missing: [],
      invalid: path.slice(0, 1).map(String),
    });
  }
  if (typeof value !== 'object' || value === null) return;
  if (path.length >= options.depth) throw tooDeep(options.what);
  for (const [key, item] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
    path.push(key);
    walk(item, options, path);
    path.pop();
  }
}

/** What JSON would drop or change. An object's key whose value is undefined counts as absent. */
function isForeign(value: unknown, inList: boolean): boolean {
  if (typeof value !== 'object') return /bigint|function|symbol/.test(typeof value) || (value === undefined && inList);
  if (value === null || Array.isArray(value)) return false;
  return (
    Object.prototype.toString.call(value) !== '[object Object]' ||
    ('toJSON' in value && typeof value.toJSON === 'function')
  );
}

function faultOf(
  value: unknown,
  inList: boolean,
  rounded?: ReadonlySet<number>,
): { has: string; fix: string } | undefined {
  if (isForeign(value, inList)) {
    return { has: `a value of type ${value?.constructor?.name ?? typeof value}`, fix: 'JSON has no such type.' };
  }
  if (typeof value !== 'number') return undefined;
  const size = Math.abs(value);
  if (size <= Number.MAX_SAFE_INTEGER) return undefined;
  if (!Number.isFinite(size)) return { has: 'a number that is not finite', fix: 'Send it as a string.' };
  if (size >= EXPONENT_FROM && !rounded?.has(size)) return undefined;
  return { has: 'an integer past 2^53', fix: 'It would be rounded: send it as a string.' };
}
