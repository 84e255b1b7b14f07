import type { CallToolResult } from '@modelcontextprotocol/server';
import type { ErrorOutcome, RunOutcome } from '../client/index.ts';
import { expectedAnswer } from '../engine/values/fit.ts';
import { typePhrase } from '../format/values.ts';

/** What an agent should do now: a sentence, and the call that follows it, with `<…>` where it must fill in. */
export interface Next {
  instruction: string;
  tool?: string;
  arguments?: Record<string, unknown>;
}

export function reply(body: object, next: Next): CallToolResult {
  const structuredContent = { ...body, next };
  const content = [{ type: 'text' as const, text: JSON.stringify(structuredContent) }];
  return { content, structuredContent, ...('error' in body && { isError: true }) };
}

export const placeholders = <Item>(
  items: Record<string, Item>,
  wanted: (item: Item) => string,
): Record<string, string> =>
  Object.fromEntries(Object.entries(items).map(([name, item]) => [name, `<${wanted(item)}>`]));

export const poll = (run_id: string, instruction: string): Next => ({
  instruction,
  tool: 'get_run',
  arguments: { run_id, wait: true },
});

function afterOutcome(outcome: RunOutcome): Next {
  if (outcome.done) return { instruction: 'The run is done, and `state` is its result. Send nothing more.' };
  const { run_id, step } = outcome;
  const answering = (instruction: string, answer?: object): Next => ({
    instruction,
    tool: 'resume_run',
    arguments: answer ? { run_id, step, answer } : { run_id },
  });
  const approval = 'approval' in outcome ? outcome.approval : undefined;
  if (approval?.from === 'nobody') return { instruction: `${approval.message} Tell the user.` };
  if (approval)
    return poll(run_id, 'A person must approve this step. Tell the user and wait; never answer it yourself.');
  switch (outcome.paused) {
    case 'decision':
      return answering(
        'Answer every one of `questions` from `state`, by its criteria. Ask the user if you cannot tell.',
        placeholders(outcome.questions, expectedAnswer),
      );
    case 'review':
      return answering(
        'A model was unsure of the answers that `review` lists. Check `proposed_answers` against `state`, or ask the user. Send {} to accept them, or only the answers that you change.',
        {},
      );
    case 'client_task': {
      const references =
        outcome.references.length > 0 ? ' Call read_reference for a reference whose description fits.' : '';
      return answering(
        `Do what \`task\` says, and only then send its outputs.${references} If it needs something that you cannot do, tell the user and leave the run paused.`,
        placeholders(outcome.answer_with, typePhrase),
      );
    }
    case 'waiting':
      return outcome.delegated || outcome.claimed_by
        ? poll(run_id, 'Another client has this step. Wait for it, and never do its work yourself.')
        : answering('A script is next. If the run is yours, this call runs it.');
  }
}

export function outcomeReply(outcome: RunOutcome): CallToolResult {
  const { run_file: _, ...shown } = outcome;
  return reply(shown, afterOutcome(outcome));
}

function afterError({ error, kind, run_id, resumable }: ErrorOutcome): Next {
  const unfit = error === 'invalid_input' || error === 'invalid_output';
  if (run_id === null) {
    const instruction = unfit
      ? 'No run was started. Mend the keys that `message` names, and call start_run again.'
      : 'Tell the user what `message` says. Do not improvise the procedure.';
    return { instruction };
  }
  if (!resumable) return { instruction: 'This run cannot go on. Tell the user what `message` says.' };
  const instruction =
    kind === 'forbidden'
      ? 'This is not yours to do. Tell the user, and wait for whoever may.'
      : unfit
        ? 'The pause stands. Mend the keys that `message` names and call resume_run again; this call shows the pause once more.'
        : 'Nothing was changed. See where the run stands.';
  return { instruction, tool: 'get_run', arguments: { run_id } };
}

/** `failedStep` tells a step that failed from a call that was refused. */
export function errorReply(outcome: ErrorOutcome, failedStep: boolean): CallToolResult {
  const { run_file: _, ...shown } = outcome;
  const { run_id, resumable, kind } = outcome;
  if (!resumable || !(failedStep || kind === 'model_failed')) return reply(shown, afterError(outcome));
  const instruction = failedStep
    ? 'The script failed, and may have done part of its work. Never do that work by hand. Once the cause is mended, or the user agrees, this call runs it again.'
    : 'The decision model failed. This call asks it again; get_run shows the questions, if you must answer them yourself.';
  return reply(shown, { instruction, tool: 'resume_run', arguments: { run_id } });
}
