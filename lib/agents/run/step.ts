import { isObject, type JsonObject } from '../../format/values.ts';
import { fail } from '../errors.ts';
import { outerBlockOrRaw } from '../syntax/fences.ts';
import { parseLooseJson } from '../syntax/json.ts';
import { isEmptyTable, isTable, type Table } from '../values.ts';
import type { SessionSettings } from './session.ts';
import { runAgent } from './start.ts';

/** What an execution step's script is given. */
export interface StepInput {
  state: JsonObject;
  assets?: JsonObject;
  expects?: JsonObject;
}

function asTable(result: unknown): unknown {
  if (typeof result !== 'string') return result ?? {};
  try {
    return parseLooseJson(outerBlockOrRaw(result));
  } catch {
    return result;
  }
}

/** Runs an agent as a procedure's step. The step's inputs are its one input, and its result is the step's outputs. */
export async function runAsStep(
  file: string,
  { state, assets, expects }: StepInput,
  settings: SessionSettings,
): Promise<Table> {
  const { outputs, after_all } = await runAgent(file, [state], { ...settings, ctx: { STEP_ASSETS: assets ?? {} } });
  const result = asTable(after_all ?? outputs?.[0]);
  if (!isTable(result))
    return fail("The agent's result must be a table of the step's outputs, or a JSON object as text.");
  // Lua writes an empty list as it does an empty record, so the type that the next step reads decides.
  const types = isObject(expects?.inputs) ? expects.inputs : {};
  return Object.fromEntries(
    Object.entries(result).map(([key, value]) => [key, types[key] === 'list[*]' && isEmptyTable(value) ? [] : value]),
  );
}
