/** How each kind of step runs. What it declares is in `lib/format/steps`. */
import type { Step, StepKind, StepOf } from '../format/schema.ts';
import type { Behaviour, WaitingBehaviour } from './steps/behaviour.ts';
import { clientTask } from './steps/client-task.ts';
import { decision } from './steps/decision.ts';
import { end } from './steps/end.ts';
import { execution } from './steps/execution.ts';
import { router } from './steps/router.ts';

const BEHAVIOURS: { [Kind in StepKind]: Behaviour<StepOf<Kind>> } = {
  decision,
  execution,
  client_task: clientTask,
  router,
  end,
};

export const behaviourFor = ({ kind }: Pick<Step, 'kind'>): Behaviour<Step> => BEHAVIOURS[kind];

/** For the step that a live run stands at, which is never one that the engine passes by itself. */
export function waitingBehaviour(step: Step): WaitingBehaviour<Step> {
  const behaviour = behaviourFor(step);
  if (behaviour.awaits === null) throw new Error(`A run cannot wait at step ${step.name}`);
  return behaviour;
}
