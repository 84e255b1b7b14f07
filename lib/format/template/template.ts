import { inMib, LIMITS } from '../limits.ts';
import { isObject, type Json, type JsonObject, own } from '../values.ts';
import { applySpec } from './format-spec.ts';

export interface Placeholder {
  written: string;
  offset: number;
  /** A name, then the indexes into it. */
  path: [string, ...string[]];
  conversion?: string;
  spec?: string;
}

export type Template = readonly (string | Placeholder)[];

const NAME = String.raw`[^{}[\].!:"\n]+`;
const INDEX = String.raw`\.(${NAME})|\[([^{}\]\n]+)\]`;
const PLACEHOLDER = new RegExp(
  String.raw`\{(?<name>${NAME})(?<indexes>(?:${INDEX})*)(?:!(?<conversion>[rs]))?(?::(?<spec>[^{}\n]*))?\}`,
  'y',
);

function placeholderAt(text: string, offset: number): Placeholder | undefined {
  PLACEHOLDER.lastIndex = offset;
  const match = PLACEHOLDER.exec(text);
  if (!match?.groups) return undefined;
  const { name = '', indexes = '', conversion, spec } = match.groups;
  const keys = [...indexes.matchAll(new RegExp(INDEX, 'g'))].map(([, dotted, bracketed]) => dotted ?? bracketed ?? '');
  return { written: match[0], offset, path: [name, ...keys], conversion, spec };
}

export function parseTemplate(text: string): Template {
  const parts: (string | Placeholder)[] = [];
  // Braces still open. A `}}` that closes two lone ones, as in a JSON example, is no escape.
  const open: ('lone' | 'escaped')[] = [];
  let done = 0;
  for (const { 0: brace, index } of text.matchAll(/[{}]/g)) {
    if (index < done) continue;
    const doubled = text[index + 1] === brace;
    const placeholder = brace === '{' && !doubled ? placeholderAt(text, index) : undefined;
    const escaped = brace === '{' ? doubled : open.pop() !== 'lone' && doubled;
    if (brace === '{' && !placeholder) open.push(escaped ? 'escaped' : 'lone');
    parts.push(text.slice(done, index), placeholder ?? brace);
    done = index + (placeholder?.written.length ?? (escaped ? 2 : 1));
  }
  parts.push(text.slice(done));
  return parts;
}

export const placeholdersIn = (text: string): Placeholder[] =>
  parseTemplate(text).filter((part) => typeof part !== 'string');

function indexInto(value: Json | undefined, key: string): Json | undefined {
  if (Array.isArray(value)) return /^\d+$/.test(key) ? value[Number(key)] : undefined;
  return isObject(value) ? own(value, key) : undefined;
}

/** Python's `repr` of a string, which is what `!r` means in the format. */
function repr(text: string): string {
  const escaped = JSON.stringify(text).slice(1, -1).replaceAll('\\"', '"');
  return text.includes("'") && !text.includes('"') ? `"${escaped}"` : `'${escaped.replaceAll("'", "\\'")}'`;
}

/** `cost` is the text that was handled, which a format may have cut short. */
function fill({ conversion, spec }: Placeholder, value: Json): { text: string | undefined; cost: number } {
  const whole = typeof value !== 'string' ? JSON.stringify(value) : conversion === 'r' ? repr(value) : value;
  const text = spec ? applySpec(typeof value === 'number' && !conversion ? value : whole, spec) : whole;
  return { text, cost: Math.max(whole.length, text?.length ?? 0) };
}

/** One pass: inserted text is never expanded again. What cannot be filled stays as written. */
export function renderTemplate(template: Template, values: JsonObject): { text: string; warnings: string[] } {
  const warnings = new Set<string>();
  let room: number = LIMITS.taskCharacters;

  function filled(placeholder: Placeholder): string {
    const { path, written } = placeholder;
    const asWritten = (cause: string): string => {
      warnings.add(`${written} was left as written: ${cause}.`);
      return written;
    };
    if (!Object.hasOwn(values, path[0])) return written;
    const value = path.reduce(indexInto, values);
    if (value === undefined) return asWritten(`"${path[0]}" has no such entry`);
    const { text, cost } = room < 0 ? { text: undefined, cost: 0 } : fill(placeholder, value);
    room -= cost;
    if (room < 0) return asWritten(`the task would be over the limit of ${inMib(LIMITS.taskCharacters)}`);
    return text ?? asWritten('its format does not suit the value');
  }

  const text = template.map((part) => (typeof part === 'string' ? part : filled(part))).join('');
  return { text, warnings: [...warnings] };
}
