import { fail } from '../errors.ts';
import type { ApiModule } from './define.ts';
import flow from './flow.lua?raw';
import lua from './lua.lua?raw';
import shape from './shape.lua?raw';

/** These work on the agent's own tables, which JavaScript would only get copies of. */
export const LUA_MODULES: Record<string, string> = { flow, lua, shape };

const leftOut =
  (...names: string[]) =>
  async (): Promise<ApiModule> =>
    Object.fromEntries(names.map((name) => [name, { run: () => fail('this function of AIPACK is left out of aip') }]));

/** A module, and the libraries under it, load when an agent first uses it. */
const LOADERS: Record<string, () => Promise<ApiModule>> = {
  agent: async () => (await import('./agent.ts')).agent,
  cmd: async () => (await import('./cmd.ts')).cmd,
  code: async () => (await import('./code.ts')).code,
  csv: async () => (await import('./csv.ts')).csv,
  editor: async () => (await import('./editor.ts')).editor,
  file: async () => (await import('./file.ts')).file,
  git: async () => (await import('./git.ts')).git,
  hash: async () => (await import('./hash.ts')).hash,
  hbs: async () => (await import('./hbs.ts')).hbs,
  html: async () => (await import('./html.ts')).html,
  json: async () => (await import('./json.ts')).json,
  md: async () => (await import('./md.ts')).md,
  path: async () => (await import('./path.ts')).path,
  pdf: leftOut('page_count', 'split_pages'),
  procedure: async () => (await import('./procedure.ts')).procedure,
  run: async () => (await import('./notes.ts')).run,
  rust: leftOut('prune_to_declarations'),
  semver: async () => (await import('./semver.ts')).semver,
  tag: async () => (await import('./tag.ts')).tag,
  task: async () => (await import('./notes.ts')).task,
  text: async () => (await import('./text.ts')).textModule,
  time: async () => (await import('./time.ts')).time,
  toml: async () => (await import('./toml.ts')).toml,
  udiffx: async () => (await import('./udiffx.ts')).udiffx,
  uuid: async () => (await import('./uuid.ts')).uuid,
  web: async () => (await import('./web.ts')).web,
  yaml: async () => (await import('./yaml.ts')).yaml,
  zip: async () => (await import('./zip.ts')).zip,
};

export const MODULE_NAMES = [...Object.keys(LOADERS), ...Object.keys(LUA_MODULES)];

const loaded = new Map<string, ApiModule>();

export const loadedModule = (name: string): ApiModule | undefined => loaded.get(name);

export async function loadModule(name: string): Promise<ApiModule> {
  const module = loaded.get(name) ?? (await LOADERS[name]?.()) ?? fail(`there is no module aip.${name}`);
  loaded.set(name, module);
  return module;
}

/** Ahead of the code, which may first use a module where Lua cannot wait for it. */
export async function loadModulesNamedIn(code: string): Promise<void> {
  for (const [, name = ''] of code.matchAll(/\b(?:aip|utils)\.(\w+)/g)) {
    if (Object.hasOwn(LOADERS, name) && !loaded.has(name)) await loadModule(name);
  }
}
