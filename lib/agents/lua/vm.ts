import { setImmediate as nextTurn } from 'node:timers/promises';
import { LuaEventMasks, LuaReturn, LuaWasm } from 'wasmoon';
import { fail, Halt, messageOf } from '../errors.ts';
import { type CApi, type Reading, Stack } from './stack.ts';

/** Several results of one call. */
export class Results {
  readonly values: unknown[];

  constructor(...values: unknown[]) {
    this.values = values;
  }
}

export interface HostFunction {
  reading?: Reading;
  /** Gives a value, Results, or a promise of either. */
  call(args: unknown[]): unknown;
}

export interface Host {
  find(name: string): HostFunction;
  signal: AbortSignal;
}

/** What Lua is told of a call: true and the results, or false and a message. */
type Reply = { values: unknown[]; name: string; reading?: Reading } | { error: unknown; name: string };

const INSTRUCTIONS_BETWEEN_CHECKS = 100_000;
const SLICE_MS = 25;

/**
 * Runs Lua programs, each in a state of its own, and many at once. A program is a coroutine. It is suspended
 * while a call to the host waits, and whenever it has computed for a while, so that none holds up the others,
 * and an endless loop can be interrupted.
 */
export class Vm {
  readonly #c: CApi;
  readonly #stack: Stack;
  readonly #callHost: number;
  readonly #onInstructions: number;
  readonly #resultCount: number;
  #running: { host: Host; awaited?: Promise<Reply> } | undefined;
  #sliceEnd = 0;

  static async load(): Promise<Vm> {
    return new Vm((await LuaWasm.initialize()).module as CApi);
  }

  private constructor(c: CApi) {
    this.#c = c;
    this.#stack = new Stack(c);
    this.#resultCount = c._malloc(4);
    this.#callHost = c.addFunction((state: number) => this.#serve(state), 'ii');
    this.#onInstructions = c.addFunction((state: number) => {
      const isDue = performance.now() > this.#sliceEnd && !this.#running?.awaited;
      if (isDue && c._lua_isyieldable(state)) c._lua_yieldk(state, 0, 0, 0);
    }, 'vii');
  }

  /** Bytecode loads several times faster than text, which counts for code that every stage needs. */
  compile(source: string): Buffer {
    const c = this.#c;
    const state = this.#open();
    try {
      this.#load(state, 'return string.dump(assert(load(...)), true)');
      this.#stack.push(state, source);
      if (c._lua_pcallk(state, 1, 1, 0, 0, 0) !== LuaReturn.Ok) fail(String(this.#stack.read(state, -1)));
      return this.#stack.read(state, -1) as Buffer;
    } finally {
      c._lua_close(state);
    }
  }

  /** The program is given `host(name, ...)`, the `null` sentinel and then `args`. Resolves to what it returns. */
  async run(program: Buffer, args: readonly unknown[], host: Host): Promise<unknown[]> {
    const c = this.#c;
    if (performance.now() > this.#sliceEnd) await this.#letOthersRun();
    host.signal.throwIfAborted();
    const state = this.#open();
    try {
      const thread = c._lua_newthread(state);
      c._lua_sethook(thread, this.#onInstructions, LuaEventMasks.Count, INSTRUCTIONS_BETWEEN_CHECKS);
      this.#load(thread, program);
      c._lua_pushcclosure(thread, this.#callHost, 0);
      c._lua_pushlightuserdata(thread, 0);
      for (const arg of args) this.#stack.push(thread, arg);
      return await this.#drive(thread, args.length + 2, host);
    } finally {
      c._lua_close(state);
    }
  }

  async #drive(thread: number, argCount: number, host: Host): Promise<unknown[]> {
    const c = this.#c;
    for (let given = argCount; ; ) {
      const running: { host: Host; awaited?: Promise<Reply> } = { host };
      this.#running = running;
      const status = c._lua_resume(thread, 0, given, this.#resultCount);
      this.#running = undefined;
      if (status === LuaReturn.Ok) return this.#readFrom(thread, 1);
      if (status !== LuaReturn.Yield) fail(String(this.#stack.read(thread, -1)));

      const reply = await (running.awaited ?? this.#letOthersRun());
      host.signal.throwIfAborted();
      if (reply && 'error' in reply && reply.error instanceof Halt) throw reply.error;
      given = reply ? this.#pushReply(thread, reply) : 0;
    }
  }

  async #letOthersRun(): Promise<undefined> {
    await nextTurn();
    this.#sliceEnd = performance.now() + SLICE_MS;
  }

  /** Returns no values where the reply must be waited for. Lua then yields, and is resumed with it. */
  #serve(state: number): number {
    const name = String(this.#stack.read(state, 1));
    try {
      const running = this.#running ?? fail('the stage has ended');
      const { call, reading } = running.host.find(name);
      const replyOf = (result: unknown): Reply => ({
        name,
        reading,
        values: result instanceof Results ? result.values : [result],
      });
      const result = call(this.#readFrom(state, 2, reading));
      if (!(result instanceof Promise)) return this.#pushReply(state, replyOf(result));
      const awaited = result.then(replyOf, (error): Reply => ({ name, error }));
      if (!this.#c._lua_isyieldable(state)) fail('it has to wait, which Lua cannot do inside __tostring or __gc');
      running.awaited = awaited;
      return 0;
    } catch (error) {
      // Anything else is Lua unwinding its own stack.
      if (!(error instanceof Error)) throw error;
      return this.#pushReply(state, { name, error });
    }
  }

  #pushReply(state: number, reply: Reply): number {
    const top = this.#c._lua_gettop(state);
    const { name } = reply;
    const values =
      'error' in reply
        ? [false, (name.includes('.') ? `${name}: ` : '') + messageOf(reply.error)]
        : [true, ...reply.values];
    try {
      for (const value of values) this.#stack.push(state, value, 'reading' in reply ? reply.reading : undefined);
      return values.length;
    } catch (error) {
      if (!(error instanceof Error)) throw error;
      this.#c._lua_settop(state, top);
      return this.#pushReply(state, { name, error });
    }
  }

  #readFrom(state: number, first: number, reading?: Reading): unknown[] {
    const length = this.#c._lua_gettop(state) - first + 1;
    return Array.from({ length }, (_, offset) => this.#stack.read(state, first + offset, reading));
  }

  #open(): number {
    const state = this.#c._luaL_newstate();
    this.#c._luaL_openlibs(state);
    this.#stack.prepare(state);
    return state;
  }

  #load(state: number, chunk: string | Buffer): void {
    this.#stack.withBytes(chunk, (pointer, length) => this.#c._luaL_loadbufferx(state, pointer, length, 0, 0));
  }
}
