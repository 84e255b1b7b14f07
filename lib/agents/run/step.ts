import type { JsonObject } from '../../format/values.ts';
import { fail, messageOf } from '../errors.ts';
import { outerBlockOrRaw } from '../syntax/fences.ts';
import { parseLooseJson } from '../syntax/json.ts';
import { isTable, type Table, withEmptyLists } from '../values.ts';
import type { SessionSettings } from './session.ts';
import { runAgent } from './start.ts';

/** What an execution step's script is given. */
export interface StepInput {
  state: JsonObject;
  assets?: JsonObject;
}

interface AgentStep extends StepInput {
  file: string;
  declared: { name: string; type: string }[];
}

const UNFIT = "The agent's result must be a table of the step's outputs, or a JSON object as text";

function asTable(result: unknown): unknown {
  if (typeof result !== 'string') return result ?? {};
  try {
    return parseLooseJson(outerBlockOrRaw(result));
  } catch (error) {
    return fail(`${UNFIT}, and ${messageOf(error)}`);
  }
}

/** Runs an agent as a procedure's step. The step's inputs are its one input, and its result is the step's outputs. */
export async function runAsStep(
  { file, state, assets, declared }: AgentStep,
  settings: SessionSettings,
): Promise<Table> {
  const { outputs, after_all } = await runAgent(file, [state], { ...settings, ctx: { STEP_ASSETS: assets ?? {} } });
  const result = asTable(after_all ?? outputs?.[0]);
  if (!isTable(result)) return fail(`${UNFIT}.`);
  const isSkipped = isTable(result._aipack_);
  return isSkipped
    ? {}
    : withEmptyLists(result, (key) => declared.some(({ name, type }) => name === key && type === 'list[*]'));
}
