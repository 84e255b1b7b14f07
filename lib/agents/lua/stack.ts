import { isUtf8 } from 'node:buffer';
import { LUA_REGISTRYINDEX, LuaType, type LuaWasm } from 'wasmoon';
import { LIMITS } from '../../format/limits.ts';
import { fail } from '../errors.ts';
import { exactFloat, exactInteger, isExact, isIntegerText } from '../values.ts';

/** Lua's C API as the WebAssembly module exports it. Pointers are numbers, and Lua's integers BigInts. */
export type CApi = LuaWasm['module'] & {
  [Name in keyof LuaWasm as `_${Name}`]: (
    ...args: (number | bigint)[]
  ) => Name extends 'lua_tointegerx' ? bigint : number;
};

/**
 * How a table is read. Between stages, one with a length is a list, and an empty one a record.
 * In a `document` (JSON, YAML, TOML), only keys 1..n make a list, and so does an empty table.
 */
export type Reading = 'stage' | 'document';

/** A table remembers by its metatable what it was made from, which only matters once it is empty. */
const BORN = { list: 100n, record: 101n };
const SCRATCH_BYTES = 16 * 1024;

/**
 * Moves values on and off a Lua stack. wasmoon's own conversions cut strings at NUL, mangle bytes that are
 * not UTF-8, round large integers, and make 3.0 into 3.
 */
export class Stack {
  readonly #c: CApi;
  readonly #scratch: number;
  #view: Buffer = Buffer.alloc(0);

  constructor(c: CApi) {
    this.#c = c;
    this.#scratch = c._malloc(SCRATCH_BYTES);
  }

  /** Growing the memory leaves earlier views of it empty. */
  get #heap(): Buffer {
    if (this.#view.length === 0) this.#view = Buffer.from(this.#c.HEAPU8.buffer);
    return this.#view;
  }

  prepare(state: number): void {
    for (const key of Object.values(BORN)) {
      this.#c._lua_createtable(state, 0, 0);
      this.#c._lua_rawseti(state, LUA_REGISTRYINDEX, key);
    }
  }

  /** Lends `use` a copy of the text in Lua's memory. */
  withBytes<Result>(text: string | Buffer, use: (pointer: number, length: number) => Result): Result {
    const isSmall = text.length * 3 <= SCRATCH_BYTES;
    const pointer = isSmall ? this.#scratch : this.#c._malloc(Buffer.byteLength(text));
    if (pointer === 0) fail('Lua is out of memory');
    try {
      return use(
        pointer,
        typeof text === 'string'
          ? this.#heap.write(text, pointer, isSmall ? SCRATCH_BYTES : Buffer.byteLength(text))
          : text.copy(this.#heap, pointer),
      );
    } finally {
      if (!isSmall) this.#c._free(pointer);
    }
  }

  /** A null is nil, except inside a table, where it is the `null` sentinel. */
  push(state: number, value: unknown, reading: Reading = 'stage', depth = 0): void {
    const c = this.#c;
    c._lua_checkstack(state, 4);
    if (value === undefined || (value === null && depth === 0)) c._lua_pushnil(state);
    else if (value === null) c._lua_pushlightuserdata(state, 0);
    else if (typeof value === 'boolean') c._lua_pushboolean(state, Number(value));
    else if (typeof value === 'string' || Buffer.isBuffer(value))
      this.withBytes(value, (pointer, length) => c._lua_pushlstring(state, pointer, length));
    else if (Number.isSafeInteger(value)) c._lua_pushinteger(state, BigInt(value as number));
    else if (isExact(value) && isIntegerText(value.value)) c._lua_pushinteger(state, asInt64(value.value));
    else if (typeof value === 'number' || isExact(value)) c._lua_pushnumber(state, Number(String(value)));
    else this.#pushTable(state, value as object, reading, depth);
  }

  #pushTable(state: number, table: object, reading: Reading, depth: number): void {
    const c = this.#c;
    checkDepth(depth);
    const isList = Array.isArray(table);
    const entries = isList ? [] : Object.entries(table);
    c._lua_createtable(state, isList ? table.length : 0, entries.length);
    for (const [index, item] of isList ? table.entries() : []) {
      this.push(state, item ?? null, reading, depth + 1);
      c._lua_rawseti(state, -2, BigInt(index + 1));
    }
    for (const [key, item] of entries) {
      this.push(state, key);
      this.push(state, item, reading, depth + 1);
      c._lua_rawset(state, -3);
    }
    if (!isList && reading === 'stage') return;
    c._lua_rawgeti(state, LUA_REGISTRYINDEX, isList ? BORN.list : BORN.record);
    c._lua_setmetatable(state, -2);
  }

  read(state: number, index: number, reading: Reading = 'stage', depth = 0, key?: unknown): unknown {
    const c = this.#c;
    const type = c._lua_type(state, index);
    switch (type) {
      case LuaType.None:
      case LuaType.Nil:
        return undefined;
      case LuaType.LightUserdata:
        return null;
      case LuaType.Boolean:
        return c._lua_toboolean(state, index) !== 0;
      case LuaType.Number:
        return c._lua_isinteger(state, index)
          ? exactInteger(c._lua_tointegerx(state, index, 0))
          : exactFloat(c._lua_tonumberx(state, index, 0));
      case LuaType.String: {
        const start = c._lua_tolstring(state, index, this.#scratch);
        const bytes = this.#heap.subarray(start, start + this.#heap.readUInt32LE(this.#scratch));
        return isUtf8(bytes) ? bytes.toString() : Buffer.from(bytes);
      }
      case LuaType.Table:
        return this.#readTable(state, c._lua_absindex(state, index), reading, depth);
      default: {
        const place = typeof key === 'string' ? `, and "${key}" holds one` : '';
        return fail(`a ${LuaType[type]?.toLowerCase()} cannot leave Lua${place}: only what JSON can hold can`);
      }
    }
  }

  #readTable(state: number, index: number, reading: Reading, depth: number): unknown {
    const c = this.#c;
    checkDepth(depth);
    c._lua_checkstack(state, 4);
    const length = Number(c._lua_rawlen(state, index));
    const entries: [unknown, unknown][] = [];
    c._lua_pushnil(state);
    while (c._lua_next(state, index)) {
      const key = this.read(state, -2, reading, depth + 1);
      if (key === null || (typeof key === 'object' && !isExact(key))) fail("a table's keys must be text or numbers");
      entries.push([key, this.read(state, -1, reading, depth + 1, key)]);
      c._lua_settop(state, -2);
    }
    if (entries.length === 0) return this.#isEmptyList(state, index, reading) ? [] : {};

    const items = entries.filter(([key]) => Number.isInteger(key) && Number(key) >= 1 && Number(key) <= length);
    const isSequence = items.length === length && entries.length === length;
    if (reading === 'stage' ? length > 0 : isSequence) {
      const list = new Array<unknown>(length).fill(null);
      for (const [key, item] of items) list[Number(key) - 1] = item;
      return list;
    }
    // Lua's order of keys changes from run to run. Sorting them keeps prompts and files the same.
    const named = entries.map(([key, item]) => [String(key), item] as const);
    return Object.fromEntries(named.sort(([a], [b]) => (a < b ? -1 : 1)));
  }

  #isEmptyList(state: number, index: number, reading: Reading): boolean {
    const c = this.#c;
    if (!c._lua_getmetatable(state, index)) return reading === 'document';
    c._lua_rawgeti(state, LUA_REGISTRYINDEX, BORN.list);
    const isList = c._lua_rawequal(state, -1, -2) !== 0;
    c._lua_settop(state, -3);
    return isList;
  }
}

function asInt64(digits: string): bigint {
  const value = BigInt(digits);
  return BigInt.asIntN(64, value) === value
    ? value
    : fail(`the integer ${digits} is too large for Lua: write it as a string`);
}

function checkDepth(depth: number): void {
  if (depth >= LIMITS.jsonDepth) fail(`a table contains itself, or is nested deeper than ${LIMITS.jsonDepth} levels`);
}
