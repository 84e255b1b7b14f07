import path from 'node:path';
import * as z from 'zod';
import { readIfPresent } from '../host/files.ts';
import type { Env } from '../host/paths.ts';
import { DEFAULT_ALIASES, resolveAlias } from '../models/model-name.ts';
import { reading } from './errors.ts';
import { parseToml } from './syntax/toml.ts';
import { checked, count, flag, numeric, record, settings } from './values.ts';
import { exactText } from './workspace/file-info.ts';
import type { Workspace } from './workspace/workspace.ts';

const names = record(z.record(z.string(), z.string())).nullish();

const AIPACK_OPTIONS = {
  model: z.string().nullish(),
  temperature: numeric(z.number()).nullish(),
  top_p: numeric(z.number()).nullish(),
  input_concurrency: numeric(z.number().int().min(1).max(1_000)).nullish(),
  allow_run_on_task_fail: flag,
  model_aliases: names,
};
export const OPTION_KEYS = Object.keys(AIPACK_OPTIONS);

const OPTIONS = { ...AIPACK_OPTIONS, max_redo_count: count.nullish() };

/** Other keys are ignored. */
export const optionsSchema = settings(OPTIONS);
export type Options = z.output<typeof optionsSchema>;

export const SHIPPED_OPTIONS: Options = { model: 'gpt-5.6-luna', input_concurrency: 2, model_aliases: DEFAULT_ALIASES };

/** Later wins, key by key, and aliases add up. */
export const mergeOptions = (...layers: (Options | undefined)[]): Options => ({
  ...Object.fromEntries(layers.flatMap((layer) => Object.entries(layer ?? {})).filter(([, value]) => value != null)),
  model_aliases: Object.assign({}, ...layers.map((layer) => layer?.model_aliases)),
});

export const resolvedModel = ({ model, model_aliases }: Options): string | undefined =>
  model ? resolveAlias(model.trim(), model_aliases ?? {}) : undefined;

/** An option counts outside any table too, as it does in `# Options`. */
const configSchema = z.object({
  ...OPTIONS,
  default_options: optionsSchema,
  options: optionsSchema,
  api_keys: names,
});

function readConfigs(dir: string, ...files: string[]): z.output<typeof configSchema>[] {
  return files.flatMap((name) => {
    const file = path.join(dir, name);
    const bytes = readIfPresent(file);
    return bytes ? [reading(file, () => checked(configSchema, parseToml(exactText(bytes, 'it')), ''))] : [];
  });
}

export interface Config {
  options: Options;
  /** The environment, and beneath it the keys in the user's own config files. */
  modelEnv: Env;
}

export function loadConfig(workspace: Workspace): Config {
  const own = readConfigs(workspace.baseDir, 'config-default.toml', 'config.toml', 'config-user.toml');
  const local = readConfigs(workspace.dir, '.aip/config.toml', '.aipack/config.toml');
  const layers = [...own, ...local].flatMap(({ default_options, options, api_keys: _, ...bare }) => [
    default_options,
    bare,
    options,
  ]);
  const keys = own.flatMap(({ api_keys }) => Object.entries(api_keys ?? {})).filter(([name]) => !workspace.env[name]);
  return {
    options: mergeOptions(SHIPPED_OPTIONS, ...layers),
    modelEnv: { ...workspace.env, ...Object.fromEntries(keys) },
  };
}
