export type Json = string | number | boolean | null | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

export const VALUE_TYPES = ['string', 'integer', 'float', 'boolean', 'object', 'list[*]'] as const;
export type ValueType = (typeof VALUE_TYPES)[number];

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Keys come from users, so `constructor` and its kin must not be found on the prototype. */
export const own = <T>(record: Readonly<Record<string, T>>, key: string): T | undefined =>
  Object.hasOwn(record, key) ? record[key] : undefined;

const TYPES: Record<ValueType, { test: (value: unknown) => boolean; phrase: string }> = {
  string: { test: (value) => typeof value === 'string', phrase: 'a string' },
  integer: { test: Number.isSafeInteger, phrase: 'an integer' },
  float: { test: Number.isFinite, phrase: 'a number' },
  boolean: { test: (value) => typeof value === 'boolean', phrase: 'true or false' },
  object: { test: isObject, phrase: 'an object' },
  'list[*]': { test: Array.isArray, phrase: 'a list' },
};

export const hasType = (value: unknown, type: ValueType): boolean => TYPES[type].test(value);
export const typePhrase = (type: ValueType): string => TYPES[type].phrase;

/** Names a value's type and never quotes it, since messages are recorded and values may be secret. */
export function describeValue(value: unknown): string {
  if (typeof value === 'boolean') return 'a boolean';
  const type = VALUE_TYPES.find((candidate) => hasType(value, candidate));
  return type ? typePhrase(type) : 'null';
}

/** A boolean in the words that YAML 1.1, and people, use for one. */
export function readBoolean(word: string): boolean | undefined {
  if (/^(true|yes|on)$/i.test(word)) return true;
  if (/^(false|no|off)$/i.test(word)) return false;
  return undefined;
}

export const readNumber = (text: string): number | undefined =>
  /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i.test(text) ? Number(text) : undefined;
