import { parse, TomlError } from 'smol-toml';
import { LineError } from '../errors.ts';
import { exactFloat, exactInteger, mapLeaves, type Table } from '../values.ts';

/** For parsers that give every integer as a BigInt, so that any other number was written as a float. */
export const withExactNumbers = (parsed: unknown): unknown =>
  mapLeaves(parsed, (leaf) => {
    if (leaf instanceof Date) return leaf.toISOString();
    if (typeof leaf === 'bigint') return exactInteger(leaf);
    return typeof leaf === 'number' ? exactFloat(leaf) : leaf;
  });

export function parseToml(source: string): Table {
  try {
    return withExactNumbers(parse(source.replace(/^\uFEFF/, ''), { integersAsBigInt: true })) as Table;
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // The rest of the message quotes the lines around, which may hold a key.
    throw new LineError(`${error.message.split('\n')[0]}, on line ${error.line}`, error.line);
  }
}
