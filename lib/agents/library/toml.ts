import { stringify } from 'smol-toml';
import * as z from 'zod';
import { parseToml } from '../syntax/toml.ts';
import { mapLeaves, native, record, text } from '../values.ts';
import { type ApiModule, define, document } from './define.ts';

/** With every integer a BigInt, the library can tell 3 from 3.0. */
const withBigIntegers = (value: unknown): unknown =>
  mapLeaves(value, (leaf) => (Number.isInteger(leaf) ? BigInt(leaf as number) : native(leaf)));

export const toml: ApiModule = {
  parse: document(define({ content: text }, ({ content }) => parseToml(content))),
  stringify: document(
    define({ value: record(z.record(z.string(), z.unknown())) }, ({ value }) =>
      stringify(withBigIntegers(value) as object, { numbersAsFloat: true }),
    ),
  ),
};
