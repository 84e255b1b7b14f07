import type { StepOf } from '../schema.ts';
import { assetResources, declaredInputs, type StepShape, singleExit } from './shape.ts';

export const execution: StepShape<StepOf<'execution'>> = {
  completedBy: 'script',
  inputs: declaredInputs,
  outputs: ({ outputs }) => outputs,
  exits: singleExit,
  resources: (step) => [
    { path: step.script, role: 'script', description: null, at: ['script'] },
    ...assetResources(step),
  ],
  settings: ({ script, timeout, command }) => ({ script, ...(timeout && { timeout }), ...(command && { command }) }),
};

/** `aip` runs a `.aip` script itself, so such a step needs no interpreter. */
export const isAgentStep = ({ script, command }: { script: string; command?: readonly string[] | null }): boolean =>
  !command && script.endsWith('.aip');
