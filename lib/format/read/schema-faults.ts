import type * as z from 'zod';
import type { Path } from '../issues.ts';
import { isObject, own } from '../values.ts';
import { didYouMean, dottedPath, nearest, quote, quoteAll } from '../wording.ts';

export interface Fault {
  path: Path;
  message: string;
  missing?: true;
  /** An unknown key that is no slip for a known one. */
  stray?: true;
}

const EXPECTED: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a mapping of keys to values',
  record: 'a mapping of keys to values',
};

export const valueAt = (root: unknown, path: Path): unknown =>
  path.reduce(
    (value, part) =>
      Array.isArray(value) ? value[Number(part)] : isObject(value) ? own(value, String(part)) : undefined,
    root,
  );

/**
 * Zod's issues with `input`, as sentences that name the key and the fix. A misspelt key is one
 * fault, though zod reports it both as unknown and as missing. `keysAt` gives the keys that the
 * mapping at a path may have, where the caller knows them.
 */
export function describeFaults(
  error: z.ZodError,
  input: unknown,
  keysAt: (path: Path) => readonly string[] = () => [],
): Fault[] {
  const issues = error.issues
    .map((issue) => ({ issue, path: issue.path as Path }))
    // Zod goes on to measure a value that it has found to be of the wrong type.
    .filter(({ issue, path }, index, all) => {
      const before = all[index - 1];
      const mistyped = before?.issue.code === 'invalid_type' && dottedPath(before.path) === dottedPath(path);
      return !(mistyped && (issue.code === 'too_big' || issue.code === 'too_small'));
    });
  const absent = new Map<string, Set<string>>();
  const isAbsent = (path: Path): boolean => path.length > 0 && valueAt(input, path) === undefined;
  const absentIn = (parent: Path): Set<string> => {
    const key = dottedPath(parent);
    if (!absent.has(key)) absent.set(key, new Set());
    return absent.get(key) as Set<string>;
  };
  for (const { path } of issues) if (isAbsent(path)) absentIn(path.slice(0, -1)).add(String(path.at(-1)));

  const unknownKeys = issues.flatMap(({ issue, path }) =>
    (issue.code === 'unrecognized_keys' ? issue.keys : []).map((key): Fault => {
      const meant = nearest(key, absentIn(path)) ?? nearest(key, keysAt(path));
      if (meant) absentIn(path).delete(meant);
      const hint = meant ? ` Did you mean ${quote(meant)}?` : '';
      return { path: [...path, key], message: `Unknown key ${quote(key)}.${hint}`, ...(!meant && { stray: true }) };
    }),
  );
  const others = issues.flatMap(({ issue, path }): Fault[] => {
    if (issue.code === 'unrecognized_keys') return [];
    if (!isAbsent(path)) return [{ path, message: `${subject(path)} ${demand(issue, valueAt(input, path))}` }];
    const stillAbsent = absentIn(path.slice(0, -1)).has(String(path.at(-1)));
    return stillAbsent ? [{ path, message: `${subject(path)} is missing.`, missing: true }] : [];
  });
  return [...unknownKeys, ...others];
}

function subject(path: Path): string {
  const lastKey = path.findLastIndex((part) => typeof part === 'string');
  return lastKey < 0 ? 'The value' : quote(dottedPath(path.slice(lastKey)));
}

function oneOf(options: readonly unknown[], value: unknown): string {
  const names = options.map(String);
  return `must be ${names.length > 1 ? 'one of ' : ''}${quoteAll(names)}.${didYouMean(String(value), names)}`;
}

function demand(issue: z.core.$ZodIssue, value: unknown): string {
  switch (issue.code) {
    case 'invalid_type': {
      const hint =
        issue.expected === 'string' && isObject(value) ? ' If it holds a colon or braces, put it in quotes.' : '';
      return `must be ${EXPECTED[issue.expected] ?? issue.expected}.${hint}`;
    }
    case 'invalid_value':
      return oneOf(issue.values, value);
    case 'invalid_union':
      return 'options' in issue && issue.options
        ? oneOf(issue.options, value)
        : issue.message.startsWith('must')
          ? `${issue.message}.`
          : 'has none of the forms allowed.';
    case 'invalid_key':
      return `${issue.issues[0]?.message}.`;
    case 'too_small':
      if (issue.origin === 'array') return `needs at least ${issue.minimum} item${issue.minimum === 1 ? '' : 's'}.`;
      if (issue.origin === 'string')
        return issue.minimum === 1 ? 'cannot be empty.' : `needs at least ${issue.minimum} characters.`;
      return `must be ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}.`;
    case 'too_big':
      if (issue.origin === 'array') return `can have at most ${issue.maximum} items.`;
      return `must be at most ${issue.maximum}${issue.origin === 'string' ? ' characters long' : ''}.`;
    default:
      return `${issue.message}.`;
  }
}
