import type { StepOf } from '../schema.ts';
import { assetResources, declaredInputs, type Resource, type StepShape, singleExit } from './shape.ts';

export const clientTask: StepShape<StepOf<'client_task'>> = {
  completedBy: 'answer',
  inputs: declaredInputs,
  outputs: ({ outputs }) => outputs,
  exits: singleExit,
  resources: (step) => [
    { path: step.template, role: 'template', description: null, at: ['template'] },
    ...assetResources(step),
    ...step.references.map(
      (reference, index): Resource => ({ ...reference, role: 'reference', at: ['references', index, 'path'] }),
    ),
  ],
  settings: ({ template, framing }) => ({ template, framing }),
};
