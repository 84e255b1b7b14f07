import type { Field, Question, StepKind } from '@/lib/format/schema.ts';
import { getThreshold } from '@/lib/format/steps/decision.ts';
import { getOutputs } from '@/lib/format/steps.ts';
import { byStep } from '@/lib/protocol/catalog/by-step.ts';
import type { ProcedureInfo } from '@/lib/protocol/catalog/catalog.ts';
import { STEP_KINDS } from './kinds.ts';

export interface Exit {
  to: string;
  /** The value that takes a router this way. */
  when?: string;
}

export type AskedQuestion = Question & { name: string; threshold: number };

/** All that the API's flat lists say of one step. */
export type StepView = ProcedureInfo['step_details'][number] & {
  kind: StepKind;
  isApproval: boolean;
  inputs: readonly Field[];
  /** A decision's are its answers. */
  outputs: readonly Field[];
  questions: AskedQuestion[];
  files: ProcedureInfo['resources'];
  exits: Exit[];
};

/** The engine's own rules give each answer's type and the threshold that is in force. */
function decisionFields(rows: ProcedureInfo['questions']): Pick<StepView, 'questions' | 'outputs'> {
  const asked = rows.map(({ name, type, instructions, criteria }): [string, Question] => [
    name,
    { type, instructions, criteria: JSON.parse(criteria) },
  ]);
  const step: Parameters<typeof getThreshold>[0] = {
    ...{ kind: 'decision', name: '', description: '', inputs: [], inputs_to: '', history: false },
    questions: Object.fromEntries(asked),
    thresholds: Object.fromEntries(
      rows.flatMap(({ name, threshold }) => (threshold === null ? [] : [[name, threshold]])),
    ),
  };
  return {
    questions: asked.map(([name, question]) => ({ ...question, name, threshold: getThreshold(step, name, question) })),
    outputs: getOutputs(step),
  };
}

const known = new WeakMap<ProcedureInfo, StepView[]>();

/** In the author's order, so the first is the start. The same procedure gives the same array. */
export function stepViews(info: ProcedureInfo): StepView[] {
  const steps = known.get(info) ?? gather(info);
  known.set(info, steps);
  return steps;
}

function gather(info: ProcedureInfo): StepView[] {
  const named = ({ step }: { step: string }): string => step;
  const approvals = new Set(info.approvals);
  const inputs = byStep(info.inputs, named);
  const outputs = byStep(info.outputs, named);
  const questions = byStep(info.questions, named);
  const files = byStep(info.resources, named);
  const edges = byStep(info.edges, ({ from }) => from);
  const branches = byStep(info.branches, ({ router }) => router);
  return info.step_details.map((step) => ({
    ...step,
    isApproval: approvals.has(step.name),
    inputs: inputs(step.name),
    ...(STEP_KINDS[step.kind].asksQuestions
      ? decisionFields(questions(step.name))
      : { questions: [], outputs: outputs(step.name) }),
    files: files(step.name),
    exits: [
      ...edges(step.name).map(({ to }) => ({ to })),
      ...branches(step.name).map(({ to, value }) => ({ to, when: value })),
    ],
  }));
}

export const stepNamed = (info: ProcedureInfo, name: string | undefined): StepView | undefined =>
  stepViews(info).find((step) => step.name === name);
