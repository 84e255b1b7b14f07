import type { StepOf } from '../schema.ts';
import { type Json, readBoolean, readNumber, type ValueType } from '../values.ts';
import type { StepShape } from './shape.ts';

export const router: StepShape<StepOf<'router'>> = {
  completedBy: 'engine',
  inputs: () => [],
  branchKey: ({ branch_on }) => branch_on,
  outputs: () => [],
  exits: ({ branches }) => Object.entries(branches).map(([value, to]) => ({ value, to, at: ['branches', value] })),
  resources: () => [],
  settings: ({ branch_on }) => ({ branch_on }),
};

/** The branch that a value takes. */
export const branchFor = (value: Json): string => (typeof value === 'string' ? value : JSON.stringify(value));

/** A branch key as `branchFor` would spell it: `yes` is `true` for a boolean, and `1.0` is `1` for a number. */
export function canonicalBranch(key: string, type: ValueType | undefined): string {
  if (type === 'boolean') return String(readBoolean(key) ?? key);
  return type === 'integer' || type === 'float' ? String(readNumber(key) ?? key) : key;
}
