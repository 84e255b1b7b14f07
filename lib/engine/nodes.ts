import type { Procedure } from '../format/procedure.ts';
import type { Field } from '../format/schema.ts';
import { getBranchKey, getExits, getInputs, getQuestions } from '../format/steps.ts';
import type { ValueType } from '../format/values.ts';
import type { Node } from './outcome-schema.ts';

const DEEPEST_ROUTER = 16;

export const fieldTypes = (fields: readonly Field[]): Record<string, ValueType> =>
  Object.fromEntries(fields.map(({ name, type }) => [name, type]));

/** Routers can form loops and diamonds, so each is opened once; met again, it shows no branches. */
export function nodeFor(procedure: Procedure, name: string, opened = new Set<string>(), depth = 0): Node {
  const step = procedure.step(name);
  const { kind } = step;
  const branch_on = getBranchKey(step);
  if (branch_on === undefined) {
    const questions = getQuestions(step);
    return { step: name, kind, inputs: fieldTypes(getInputs(step)), ...(questions && { questions }) };
  }
  const exits = opened.has(name) || depth >= DEEPEST_ROUTER ? [] : getExits(step);
  opened.add(name);
  const branches = Object.fromEntries(exits.map(({ value, to }) => [value, nodeFor(procedure, to, opened, depth + 1)]));
  return { step: name, kind, branch_on, branches };
}
