import type { Procedure } from '../format/procedure.ts';
import type { Field } from '../format/schema.ts';
import type { ValueType } from '../format/values.ts';
import type { Node } from './outcome-schema.ts';

const DEEPEST_ROUTER = 16;

export const fieldTypes = (fields: readonly Field[]): Record<string, ValueType> =>
  Object.fromEntries(fields.map(({ name, type }) => [name, type]));

/** Routers can form loops and diamonds, so each is opened once; met again, it shows no branches. */
export function nodeFor(procedure: Procedure, name: string, opened = new Set<string>(), depth = 0): Node {
  const step = procedure.step(name);
  if (step.kind !== 'router') {
    return {
      step: name,
      kind: step.kind,
      inputs: fieldTypes(step.inputs),
      ...(step.kind === 'decision' && { questions: step.questions }),
    };
  }
  const targets = opened.has(name) || depth >= DEEPEST_ROUTER ? [] : Object.entries(step.branches);
  opened.add(name);
  const branches = Object.fromEntries(targets.map(([value, to]) => [value, nodeFor(procedure, to, opened, depth + 1)]));
  return { step: name, kind: step.kind, branch_on: step.branch_on, branches };
}
