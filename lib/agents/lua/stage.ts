import path from 'node:path';
import { own } from '../../format/values.ts';
import { fail, LineError, messageOf } from '../errors.ts';
import { type ApiFunction, type ApiModule, define, type Scope } from '../library/define.ts';
import { LUA_MODULES, loadedModule, loadModule, loadModulesNamedIn, MODULE_NAMES } from '../library/modules.ts';
import { kindOf } from '../target.ts';
import { type Table, text } from '../values.ts';
import { readSource } from '../workspace/file-info.ts';
import ioSource from './io.lua?raw';
import preludeSource from './prelude.lua?raw';
import { io, os } from './system.ts';
import { Results, Vm } from './vm.ts';

export interface Stage {
  code: string;
  /** The agent's file, as errors name it. */
  file: string;
  ctx: Table;
  variables: Table;
  /** `require` looks in the `lua` folder of each. */
  moduleRoots: readonly string[];
}

const SOURCES: Record<string, string> = { ...LUA_MODULES, io: ioSource, prelude: preludeSource };
const compiled = new Map<string, Buffer>();
let loading: Promise<Vm> | undefined;

function loadLua(): Promise<Vm> {
  loading ??= Vm.load();
  return loading;
}

function bytecode(vm: Vm, name: string): Buffer {
  const code = compiled.get(name) ?? vm.compile(own(SOURCES, name) ?? '');
  compiled.set(name, code);
  return code;
}

/** Waits only if the module is not loaded yet. */
function inModule(name: unknown, read: (module: ApiModule) => unknown): unknown {
  const module = loadedModule(String(name));
  return module ? read(module) : loadModule(String(name)).then(read);
}

type Running = Scope & { stage: Stage; vm: Vm };

/** What the prelude asks of the host. */
const SUPPORT: Record<string, ApiFunction<Running>> = {
  variable: { run: ([name], { stage }) => stage.variables[String(name)] },
  library: { run: ([name], { vm }) => bytecode(vm, String(name)) },
  names: { run: ([module]) => (module ? inModule(module, Object.keys) : MODULE_NAMES) },
  language: {
    run([module]) {
      if (!MODULE_NAMES.includes(String(module))) return undefined;
      return Object.hasOwn(LUA_MODULES, String(module)) ? 'lua' : 'host';
    },
  },
  /** True for a function, and a constant itself. */
  member: {
    run: ([module, name]) =>
      inModule(module, (members) => {
        const member = own(members, String(name));
        return typeof member === 'object' || member;
      }),
  },
  print: { run: ([line], { tell }) => tell({ type: 'write', stream: 'stdout', bytes: `${line}\n` }) },
  read_chunk: define({ path: text }, async ({ path }, { workspace }) => {
    try {
      const source = await readSource(workspace.resolve(path));
      await loadModulesNamedIn(source);
      return source.replace(/^#.*/, '');
    } catch (error) {
      return new Results(undefined, `cannot open ${path}: ${messageOf(error)}`);
    }
  }),
  find_module: {
    run([name, searchPath], { stage, workspace }) {
      const stem = String(name).replaceAll('.', '/');
      const places = [
        ...stage.moduleRoots.flatMap((root) =>
          [`${stem}.lua`, `${stem}/init.lua`].map((file) => path.join(root, 'lua', file)),
        ),
        ...String(searchPath)
          .split(';')
          .filter(Boolean)
          .map((template) => workspace.resolve(template.split('?').join(stem))),
      ];
      const found = places.find((place) => kindOf(place) === 'file');
      const shown = (place: string): string => workspace.shownFrom(place);
      return found ? shown(found) : fail(`module '${name}' not found. There is no ${places.map(shown).join(', ')}`);
    },
  },
};

function functionNamed(name: string): ApiFunction<Running> {
  const [first = '', second = '', third = ''] = name.split('.');
  const found =
    first === 'aip' ? loadedModule(second)?.[third] : second ? (first === 'io' ? io : os)[second] : SUPPORT[first];
  return found as ApiFunction<Running>;
}

/** Lua opens a message with the place, and shortens a long file name from the left. */
function located(message: string, line: number | undefined, file: string): LineError {
  const [prefix = '', name = '', number] = /^(?:\.\.\.)?(.+?):(-?\d+): /.exec(message) ?? [];
  if (number && file.endsWith(name)) return new LineError(message.slice(prefix.length), Number(number));
  return new LineError(name === '?' ? message.slice(prefix.length) : message, line);
}

/** Runs one stage in a fresh Lua state, and gives what it returns. */
export async function runStage(stage: Stage, given: Omit<Scope, 'devices'>): Promise<unknown> {
  const [vm] = await Promise.all([loadLua(), loadModulesNamedIn(stage.code)]);
  const scope: Running = { ...given, devices: [], stage, vm };
  const names = Object.fromEntries(Object.keys(stage.variables).map((name) => [name, true]));
  try {
    const [ok, value, line] = await vm.run(bytecode(vm, 'prelude'), [stage.code, stage.file, stage.ctx, names], {
      signal: scope.signal,
      find(name) {
        const { reading, run } = functionNamed(name);
        return { reading, call: (args) => run(args, scope) };
      },
    });
    if (!ok) throw located(String(value), line as number | undefined, stage.file);
    return value;
  } finally {
    for (const device of scope.devices) await device.abandon?.();
  }
}
