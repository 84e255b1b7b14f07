/** What any step declares, whatever its kind. */
import type { Field, Question, Step, StepKind, StepOf } from './schema.ts';
import { clientTask } from './steps/client-task.ts';
import { decision } from './steps/decision.ts';
import { end } from './steps/end.ts';
import { execution } from './steps/execution.ts';
import { router } from './steps/router.ts';
import type { Exit, Read, Resource, StepShape } from './steps/shape.ts';
import type { ValueType } from './values.ts';

const SHAPES: { [Kind in StepKind]: StepShape<StepOf<Kind>> } = {
  decision,
  execution,
  client_task: clientTask,
  router,
  end,
};

export const STEP_KINDS = Object.keys(SHAPES) as [StepKind, ...StepKind[]];

const shapeFor = ({ kind }: Pick<Step, 'kind'>): StepShape<Step> => SHAPES[kind];

export const completedBy = (step: Pick<Step, 'kind'>): StepShape<Step>['completedBy'] => shapeFor(step).completedBy;
export const getInputs = (step: Step): readonly Field[] => shapeFor(step).inputs(step);
export const getBranchKey = (step: Step): string | undefined => shapeFor(step).branchKey?.(step);
export const getOutputs = (step: Step): readonly Field[] => shapeFor(step).outputs(step);
export const getQuestions = (step: Step): Readonly<Record<string, Question>> | undefined =>
  shapeFor(step).questions?.(step);
export const getExits = (step: Step): Exit[] => shapeFor(step).exits(step);
export const getSuccessors = (step: Step): string[] => getExits(step).map(({ to }) => to);
export const getResources = (step: Step): Resource[] => shapeFor(step).resources(step);
export const getSettings = (step: Step): object => shapeFor(step).settings(step);

/** Every key of the state that a step sees. */
export function getReads(step: Step): Read[] {
  const reads: Read[] = getInputs(step).map(({ name, type }, order) => ({ name, type, at: ['inputs', order] }));
  const name = getBranchKey(step);
  return name === undefined ? reads : [...reads, { name, at: ['branch_on'] }];
}

export const getReadKeys = (step: Step): string[] => getReads(step).map(({ name }) => name);

/** For a rule about one kind alone: the steps of that kind, each after its index. */
export const entriesOfKind = <Kind extends StepKind>(steps: readonly Step[], kind: Kind): [number, StepOf<Kind>][] =>
  [...steps.entries()].filter((entry): entry is [number, StepOf<Kind>] => entry[1].kind === kind);

/** The type of every key: the start's inputs, then what each step adds. */
export function keyTypes(steps: readonly Step[]): Map<string, ValueType> {
  const fields = [...steps.slice(0, 1).flatMap(getInputs), ...steps.flatMap(getOutputs)];
  return new Map(fields.toReversed().map(({ name, type }) => [name, type]));
}
