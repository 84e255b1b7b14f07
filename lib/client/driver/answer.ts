import type { Reply } from '../../engine/outcome-schema.ts';
import { checkJson } from '../../engine/values/json.ts';
import { AipError, hasKind, InvalidInput } from '../errors.ts';
import type { OpenRun } from './open-run.ts';
import type { ResumeOptions } from './options.ts';

const badAnswer = (message: string): InvalidInput =>
  new InvalidInput('invalid_input', message, { missing: [], invalid: [] });

/** Sends a user's answer, for the pause that they last saw and no later one. */
export async function sendAnswer(run: OpenRun, answer: unknown, { step, comment }: ResumeOptions = {}): Promise<Reply> {
  const { version = 0, pause, run_id } = run.file.handle;
  const howToLook = `\`aip resume ${run_id}\` alone shows where`;
  if (pause?.kind === 'execute' || pause?.kind === 'waiting')
    throw badAnswer(`When last seen, the run was at a script, which takes no answer. ${howToLook} it is now.`);
  checkJson(answer, 'The answer', pause?.kind === 'client_task' ? 'invalid_output' : 'invalid_input');
  // The protocol takes null for no answer, which would retry a failed script.
  if (answer === null) throw badAnswer('The answer must be a JSON object, not null.');
  try {
    return await run.host.answer({ version, step: step ?? pause?.step, answer, comment });
  } catch (error) {
    if (!hasKind(error, 'stale_run')) throw error;
    const { message, detail } = error as AipError;
    throw new AipError('stale_run', `${message} This answer was not used. ${howToLook} the run is now.`, detail);
  }
}
