import type { StepOf } from '../schema.ts';
import { declaredInputs, type StepShape } from './shape.ts';

export const end: StepShape<StepOf<'end'>> = {
  completedBy: 'engine',
  inputs: declaredInputs,
  outputs: () => [],
  exits: () => [],
  resources: () => [],
  settings: () => ({}),
};
