import { CircleHelp, Flag, type LucideIcon, PenLine, Split, Stamp, Terminal } from 'lucide-react';
import type { StepKind } from '@/lib/format/schema.ts';
import type { JsonObject } from '@/lib/format/values.ts';
import { type Prompt, promptForField, promptForQuestion } from '../forms/prompts.ts';
import { counted } from '../ui/format.ts';
import type { Tone } from '../ui/tone.ts';
import type { StepView } from './steps.ts';

interface Look {
  label: string;
  icon: LucideIcon;
  iconClass?: string;
  tone: Tone;
}

/** How the console draws a kind of step, asks for its answer, and shows its result. */
interface KindView {
  look: Look;
  /** In a miniature. In the full graph, all but a box are small pills. */
  shape: 'box' | 'diamond' | 'circle';
  /** Under its name in a box, where that says more than the label. */
  caption?(step: StepView): string;
  inputsTitle: string;
  /** Its outputs are the answers to questions, and not declared fields. */
  asksQuestions: boolean;
  /** The fields of the form that answers it. */
  prompts(step: StepView): Prompt[];
  /** The values in a recorded result. */
  output(result: JsonObject): JsonObject;
  /** One line for the timeline, in place of those values. */
  summary?(result: JsonObject): string;
  /** The text that was shown to whoever answered. */
  taskText?(result: JsonObject): string;
}

export const STEP_KINDS: Record<StepKind, KindView> = {
  decision: {
    look: { label: 'Decision', icon: CircleHelp, tone: 'violet' },
    shape: 'box',
    caption: ({ questions }) => `Decision · ${counted(questions.length, 'question')}`,
    inputsTitle: 'Inputs',
    asksQuestions: true,
    prompts: ({ questions }) => questions.map((question) => promptForQuestion(question.name, question)),
    output: ({ answers }) => answers as JsonObject,
  },
  execution: {
    look: { label: 'Script', icon: Terminal, tone: 'info' },
    shape: 'box',
    caption: ({ script = '' }) => `Script · ${script.replace('scripts/', '')}`,
    inputsTitle: 'Inputs',
    asksQuestions: false,
    prompts: () => [],
    output: (result) => result,
  },
  client_task: {
    look: { label: 'Task', icon: PenLine, tone: 'warn' },
    shape: 'box',
    inputsTitle: 'Inputs',
    asksQuestions: false,
    prompts: ({ outputs }) => outputs.map(promptForField),
    output: ({ answer }) => answer as JsonObject,
    taskText: ({ task }) => String(task ?? ''),
  },
  router: {
    look: { label: 'Router', icon: Split, iconClass: 'rotate-180', tone: 'muted' },
    shape: 'diamond',
    inputsTitle: 'Inputs',
    asksQuestions: false,
    prompts: () => [],
    output: (result) => result,
    summary: ({ to }) => `→ ${to}`,
  },
  end: {
    look: { label: 'End', icon: Flag, tone: 'ok' },
    shape: 'circle',
    inputsTitle: 'Result',
    asksQuestions: false,
    prompts: () => [],
    output: (result) => result,
    summary: () => '',
  },
};

const APPROVAL: Look = { label: 'Approval', icon: Stamp, tone: 'accent' };

export const stepLook = ({ kind, isApproval }: { kind: StepKind; isApproval?: boolean }): Look =>
  isApproval ? APPROVAL : STEP_KINDS[kind].look;

export const isPill = ({ kind }: { kind: StepKind }): boolean => STEP_KINDS[kind].shape !== 'box';

export const answerPrompts = (step: StepView): Prompt[] => STEP_KINDS[step.kind].prompts(step);
