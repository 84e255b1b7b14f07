import { isSafeNumber, LosslessNumber, stringify } from 'lossless-json';
import * as z from 'zod';
import { isObject } from '../format/values.ts';
import { dottedPath, quoteAll } from '../format/wording.ts';
import { fail } from './errors.ts';

/**
 * Values that cross between Lua and JavaScript are JSON, and two things more, so that nothing changes on the
 * way: a LosslessNumber is a whole float (3.0) or an integer past 2^53, and a Buffer is a string that is not UTF-8.
 */
export type Table = Record<string, unknown>;

export const isExact = (value: unknown): value is LosslessNumber => value instanceof LosslessNumber;
export const isTable = (value: unknown): value is Table =>
  isObject(value) && !isExact(value) && !Buffer.isBuffer(value) && !(value instanceof Date);

export const exactFloat = (value: number): number | LosslessNumber =>
  Number.isInteger(value) ? new LosslessNumber(Math.abs(value) < 1e21 ? value.toFixed(1) : String(value)) : value;

export const exactInteger = (value: bigint): number | LosslessNumber =>
  isSafeNumber(String(value)) && Number.isSafeInteger(Number(value)) ? Number(value) : new LosslessNumber(`${value}`);

export const isIntegerText = (digits: string): boolean => /^-?\d+$/.test(digits);

export function mapLeaves(value: unknown, change: (leaf: unknown) => unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => mapLeaves(item, change));
  if (!isTable(value)) return change(value);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapLeaves(item, change)]));
}

/** For libraries that know only JavaScript's own types. */
export const native = (value: unknown): unknown =>
  mapLeaves(value, (leaf) => {
    if (isExact(leaf)) return isIntegerText(leaf.value) ? BigInt(leaf.value) : Number(leaf.value);
    return readable(leaf);
  });

export const toJson = (value: unknown, indent?: number): string =>
  stringify(value ?? null, (_, item) => readable(item), indent) ?? 'null';

/** A value as a person reads it. */
export const toText = (value: unknown): string =>
  typeof value === 'string' || Buffer.isBuffer(value) ? value.toString() : toJson(value, 2);

export const isEmptyTable = (value: unknown): boolean => isTable(value) && Object.keys(value).length === 0;

/** Lua cannot say whether `{}` is a list, so whoever reads the value does. */
export const withEmptyLists = (values: Table, isList: (key: string) => boolean): Table =>
  Object.fromEntries(
    Object.entries(values).map(([key, value]) => [key, isEmptyTable(value) && isList(key) ? [] : value]),
  );

/** As in Lua, a number will do for a string. */
export const text = z.preprocess(
  (value) => (typeof value === 'number' || isExact(value) ? String(value) : value),
  z.string(),
);
/** `s:sub(1, 80)` may cut a character in two. As in AIPACK, the piece becomes U+FFFD. */
export const readable = (value: unknown): unknown => (Buffer.isBuffer(value) ? value.toString() : value);
const unboxed = (value: unknown): unknown => (isExact(value) ? Number(value.value) : value);
export const numeric = (schema: z.ZodNumber): z.ZodType<number> => z.preprocess(unboxed, schema);
export const count = numeric(z.number().int().min(0));
export const flag = z.boolean().nullish();
export const anything = z.unknown().optional();

/** Lua writes an empty list and an empty record alike. */
export const list = <Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> =>
  z.preprocess((value) => (isEmptyTable(value) ? [] : value), z.array(item));
export const record = <Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema>> =>
  z.preprocess((value) => (Array.isArray(value) && value.length === 0 ? {} : value), schema);
export const oneOrMore = <Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> =>
  z.preprocess((value) => (Array.isArray(value) ? value : isEmptyTable(value) ? [] : [value]), z.array(item));
export const texts = oneOrMore(text);

/** A table of settings, which may be left out. */
export const settings = <Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.output<z.ZodObject<Shape>>> =>
  z.preprocess((value) => value ?? {}, record(z.object(shape)));

const LUA_TYPES: Table = { object: 'table', record: 'table', array: 'list', int: 'whole number' };

function luaTypeOf(value: unknown): string {
  if (value === undefined || value === null) return value === null ? 'null' : 'nil';
  if (Buffer.isBuffer(value)) return 'bytes that are not UTF-8';
  if (Array.isArray(value)) return 'a list';
  return `a ${isTable(value) ? 'table' : typeof unboxed(value)}`;
}

function faultOf(issue: z.core.$ZodRawIssue): string {
  if (issue.code === 'invalid_type')
    return `must be a ${LUA_TYPES[issue.expected] ?? issue.expected}, not ${luaTypeOf(issue.input)}`;
  if (issue.code === 'unrecognized_keys') return `has the unknown key ${quoteAll(issue.keys)}`;
  if (issue.code === 'invalid_value') return `must be one of ${quoteAll(issue.values.map(String))}`;
  if (issue.code === 'too_small') return `must be at least ${issue.minimum}`;
  if (issue.code === 'too_big') return `must be at most ${issue.maximum}`;
  return `cannot be ${luaTypeOf(issue.input)} of this form`;
}

/** Checks a value from Lua or from a settings file, and says in Lua's words what is wrong with it. */
export function checked<Schema extends z.ZodType>(schema: Schema, value: unknown, name: string): z.output<Schema> {
  const { data, error } = schema.safeParse(value, { error: faultOf });
  if (!error) return data;
  const faults = error.issues.slice(0, 3).map(({ path, message }) => {
    const fromOne = path.map((part) => (typeof part === 'number' ? part + 1 : part));
    return `${dottedPath(name ? [name, ...fromOne] : fromOne)} ${message}`.trim();
  });
  return fail(faults.join('; '));
}
