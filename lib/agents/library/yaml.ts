import { parseAllDocuments, Scalar, stringify } from 'yaml';
import * as z from 'zod';
import { fail } from '../errors.ts';
import { withExactNumbers } from '../syntax/toml.ts';
import { anything, isExact, list, mapLeaves, native, text } from '../values.ts';
import { type ApiModule, define, document } from './define.ts';

export const parseYaml = (source: string): unknown[] =>
  parseAllDocuments(source, { intAsBigInt: true, merge: true }).map((each) =>
    each.errors[0] ? fail(`this is not YAML: ${each.errors[0].message}`) : withExactNumbers(each.toJS()),
  );

function scalarOf(leaf: unknown): unknown {
  const value = native(leaf);
  return isExact(leaf) && typeof value === 'number'
    ? Object.assign(new Scalar(value), { minFractionDigits: 1 })
    : value;
}

const toYaml = (value: unknown): string => stringify(mapLeaves(value ?? null, scalarOf), { lineWidth: 0 });

export const yaml: ApiModule = {
  parse: document(
    define({ content: text.nullish() }, ({ content }) =>
      typeof content === 'string' ? parseYaml(content) : undefined,
    ),
  ),
  stringify: document(define({ value: anything }, ({ value }) => toYaml(value))),
  stringify_multi_docs: document(
    define({ documents: list(z.unknown()) }, ({ documents }) => documents.map(toYaml).join('---\n')),
  ),
};
