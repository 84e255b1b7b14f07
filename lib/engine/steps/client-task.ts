import type { Procedure } from '../../format/procedure.ts';
import type { StepOf } from '../../format/schema.ts';
import type { Json, JsonObject } from '../../format/values.ts';
import { quote } from '../../format/wording.ts';
import { pauseControls } from '../approvals.ts';
import { fieldTypes } from '../nodes.ts';
import type { PauseOf } from '../outcome-schema.ts';
import { declaredMeaning } from '../replay/meaning.ts';
import { inputsFor } from '../run.ts';
import { assertFit, findMismatch, shapeOfFields } from '../values/fit.ts';
import { checkJson } from '../values/json.ts';
import { taskAttribution } from './attribution.ts';
import { completed, followingStep, type WaitingBehaviour } from './behaviour.ts';

type Task = StepOf<'client_task'>;

const listReferences = ({ meta }: Procedure, step: Task): PauseOf<'client_task'>['references'] =>
  step.references.map(({ path, description }) => ({ uri: `${meta.name}/${path}`, description }));

export const clientTask: WaitingBehaviour<Task> = {
  awaits: 'client_task',

  pause(step, visit, { viewer }) {
    const state = inputsFor(step, visit.run);
    const { text, warnings } = visit.procedure.renderTask(step, state);
    return {
      paused: 'client_task',
      step: step.name,
      state,
      task: text,
      references: listReferences(visit.procedure, step),
      answer_with: fieldTypes(step.outputs),
      ...(warnings.length > 0 && { warnings }),
      ...pauseControls(visit, viewer),
    };
  },

  complete(step, { answer, attribution: claimed }) {
    checkJson(answer, 'The answer', 'invalid_output');
    const attribution = taskAttribution(step, claimed);
    const what = `The answer to step ${quote(step.name)}`;
    assertFit(answer, shapeOfFields(step.outputs), { what, kind: 'invalid_output', step: step.name });
    return completed(step, { result: { answer }, ...(attribution && { attribution }) });
  },

  produced: (result) => result.answer as JsonObject,
  next: followingStep,
  expand: (step, input, result, procedure) => ({
    input,
    result: { task: procedure.renderTask(step, input).text, references: listReferences(procedure, step), ...result },
  }),
  condense: ({ result }) => ({ result: { answer: result.answer as Json } }),

  answerBehind: ({ result, attribution }) => ({ answer: result.answer, attribution }),
  accepts: (step, result) => !findMismatch(result.answer as Json, shapeOfFields(step.outputs), 'The result'),

  replay: {
    meaning(step, { procedure }) {
      const { parts, paths } = declaredMeaning(step);
      return { parts: { ...parts, 'its task': procedure.renderTask(step, {}).text }, paths };
    },
  },
};
