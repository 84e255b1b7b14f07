import * as z from 'zod';
import { OPTION_KEYS } from '../options.ts';
import { anything, isTable, list, settings, text } from '../values.ts';
import { type ApiModule, define, document } from './define.ts';

export const agent: ApiModule = {
  run: document(
    define(
      {
        name: text,
        call: settings({
          input: anything,
          inputs: list(z.unknown()).nullish(),
          options: anything,
          agent_base_dir: text.nullish(),
        }),
      },
      ({ name, call: { input, inputs, options, agent_base_dir } }, { runAgent, workspace }) =>
        runAgent(name, {
          inputs: input === undefined ? (inputs ?? undefined) : [input, ...(inputs ?? [])],
          options,
          from: agent_base_dir ? workspace.resolve(agent_base_dir) : undefined,
        }),
    ),
  ),
  extract_options: define({ value: anything }, ({ value }) => {
    if (!isTable(value)) return Array.isArray(value) ? {} : undefined;
    return Object.fromEntries(OPTION_KEYS.map((key) => [key, value[key]]));
  }),
};
