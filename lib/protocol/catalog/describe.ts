import { nodeFor } from '../../engine/nodes.ts';
import type { Procedure } from '../../format/procedure.ts';
import { type ManifestEntry, revisionId } from '../../format/revision.ts';
import type { Field, Step } from '../../format/schema.ts';
import { getExits, getInputs, getOutputs, getQuestions, getResources, getSettings } from '../../format/steps.ts';
import { type Json, own, type ValueType } from '../../format/values.ts';
import type { ProcedureInfo } from './catalog.ts';

const EXAMPLES: Record<ValueType, (field: Field) => Json> = {
  string: ({ name }) => `<${name}>`,
  integer: () => 0,
  float: () => 0,
  boolean: () => false,
  object: () => ({}),
  'list[*]': () => [],
};

export function describeProcedure(procedure: Procedure, revision: string, files: ManifestEntry[]): ProcedureInfo {
  const { meta, start, end, definition } = procedure;
  const { steps, purpose, trigger_when, do_not_use_when, anti_patterns, requires } = definition;
  const declared = (fieldsOf: (step: Step) => readonly Field[]): ProcedureInfo['inputs'] =>
    steps.flatMap((step) =>
      fieldsOf(step).map(({ name, type, description = null }, order) => ({
        step: step.name,
        order,
        name,
        type,
        description,
      })),
    );
  const exits = steps.flatMap((step) => getExits(step).map((exit) => ({ from: step.name, ...exit })));
  return {
    name: meta.name,
    revision,
    id: revisionId({ name: meta.name, revision }),
    description: meta.description,
    aip_version: meta.version,
    purpose,
    trigger_when,
    do_not_use_when,
    anti_patterns,
    example_input: Object.fromEntries(start.inputs.map((field) => [field.name, EXAMPLES[field.type](field)])),
    files,
    meta,
    start: nodeFor(procedure, start.name),
    end: nodeFor(procedure, end.name),
    steps: Object.fromEntries(steps.map(({ name, kind }) => [name, kind])),
    approvals: [...procedure.approvals],
    executor: procedure.forWorkers ? 'worker' : null,
    step_details: steps.map(describeStep),
    edges: exits.flatMap(({ from, value, to }) => (value === null ? [{ from, to }] : [])),
    branches: exits.flatMap(({ from, value, to }) => (value === null ? [] : [{ router: from, value, to }])),
    inputs: declared(getInputs),
    outputs: declared((step) => (getQuestions(step) ? [] : getOutputs(step))),
    requires: requires
      ? { ...requires, interpreter: { name: requires.interpreter.name, version: requires.interpreter.version ?? null } }
      : null,
    questions: steps.flatMap(describeQuestions),
    resources: steps.flatMap((step) =>
      getResources(step).map(({ path, role, description }) => ({ step: step.name, path, role, description })),
    ),
  };
}

export function describeStep(step: Step, order: number): ProcedureInfo['step_details'][number] {
  return { name: step.name, kind: step.kind, order, description: step.description ?? null, ...getSettings(step) };
}

export function describeQuestions(step: Step): ProcedureInfo['questions'] {
  const thresholds = 'thresholds' in step ? step.thresholds : {};
  return Object.entries(getQuestions(step) ?? {}).map(([name, { type, instructions, criteria }], order) => ({
    step: step.name,
    order,
    name,
    type,
    instructions,
    criteria: JSON.stringify(criteria ?? null),
    threshold: own(thresholds, name) ?? null,
  }));
}
