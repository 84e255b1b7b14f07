import type { Path } from './issues.ts';
import type { Field, Question, Step, StepOf } from './schema.ts';
import { type Json, own, readBoolean, readNumber, type ValueType } from './values.ts';

const ANSWER_TYPES = { noul: 'boolean', choice: 'string', score: 'integer' } as const;

/** A noul's threshold is a margin around 0.5; the others' is a confidence. */
const DEFAULT_THRESHOLDS = { noul: 0.15, choice: 0.6, score: 0.6 } as const;

export const getThreshold = (step: StepOf<'decision'>, name: string, question: Question): number =>
  own(step.thresholds, name) ?? DEFAULT_THRESHOLDS[question.type];

/** Every value that answers a question. */
export function answersTo(question: Question): Json[] {
  if (question.type === 'noul') return [true, false];
  return question.type === 'choice' ? Object.keys(question.criteria) : question.criteria.map((_, level) => level);
}

export const getInputs = (step: Step): readonly Field[] => (step.kind === 'router' ? [] : step.inputs);

/** The keys that a step adds to the state. */
export function getOutputs(step: Step): readonly Field[] {
  if (step.kind !== 'decision') return 'outputs' in step ? step.outputs : [];
  return Object.entries(step.questions).map(([name, { type }]) => ({ name, type: ANSWER_TYPES[type] }));
}

/** The ways out of a step. Only a router's have a value. */
export function getExits(step: Step): { value: string | null; to: string }[] {
  if (step.kind === 'end') return [];
  if (step.kind !== 'router') return [{ value: null, to: step.inputs_to }];
  return Object.entries(step.branches).map(([value, to]) => ({ value, to }));
}

export const getSuccessors = (step: Step): string[] => getExits(step).map(({ to }) => to);

export interface Resource {
  path: string;
  role: 'script' | 'template' | 'asset' | 'reference';
  description: string | null;
  /** Where the step names it. */
  at: Path;
}

export function getResources(step: Step): Resource[] {
  if (step.kind !== 'execution' && step.kind !== 'client_task') return [];
  const assets = step.assets.map(
    (path, index): Resource => ({ path, role: 'asset', description: null, at: ['assets', index] }),
  );
  if (step.kind === 'execution')
    return [{ path: step.script, role: 'script', description: null, at: ['script'] }, ...assets];
  return [
    { path: step.template, role: 'template', description: null, at: ['template'] },
    ...assets,
    ...step.references.map(
      (reference, index): Resource => ({ ...reference, role: 'reference', at: ['references', index, 'path'] }),
    ),
  ];
}

/** The branch that a value takes. */
export const branchFor = (value: Json): string => (typeof value === 'string' ? value : JSON.stringify(value));

/** A branch key as `branchFor` would spell it: `yes` is `true` for a boolean, and `1.0` is `1` for a number. */
export function canonicalBranch(key: string, type: ValueType | undefined): string {
  if (type === 'boolean') return String(readBoolean(key) ?? key);
  return type === 'integer' || type === 'float' ? String(readNumber(key) ?? key) : key;
}

/** The type of every key: the start's inputs, then what each step adds. */
export function keyTypes(steps: readonly Step[]): Map<string, ValueType> {
  const fields = [...steps.slice(0, 1).flatMap(getInputs), ...steps.flatMap(getOutputs)];
  return new Map(fields.toReversed().map(({ name, type }) => [name, type]));
}

/** `aip` runs a `.aip` script itself, so such a step needs no interpreter. */
export const isAgentStep = ({ script, command }: { script: string; command?: readonly string[] | null }): boolean =>
  !command && script.endsWith('.aip');
