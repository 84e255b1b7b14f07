import type { Reply } from '../../engine/outcome-schema.ts';
import { AipError, InvalidInput } from '../errors.ts';
import { getApproval, type RunOutcome, type Stop, toOutcome } from '../runs/outcomes.ts';
import { sendAnswer } from './answer.ts';
import { drive } from './drive.ts';
import { isDecisionForModel } from './model-step.ts';
import type { OpenRun } from './open-run.ts';

/** Whether the run is at a pause that someone could end. */
const mayMove = (reply: Reply): boolean => 'paused' in reply && getApproval(reply)?.from !== 'nobody';

/** Where a run goes on from with no answer. A failure is retried only if its user has seen it: a new one is shown first. */
async function catchUp(run: OpenRun): Promise<Reply> {
  const { host, options } = run;
  const { pending, version: seen } = run.file.handle;
  if (pending) return run.deliver(pending);
  let reply = await host.current();
  const { version } = reply;
  if (run.file.rebuilt || (seen !== undefined && seen !== version)) return reply;
  if (options.wait) {
    const isAtScript = 'paused' in reply && reply.paused === 'waiting';
    const needsOthers = mayMove(reply) && !isAtScript && !isDecisionForModel(run, reply);
    while (needsOthers && reply.version === version) reply = await host.next(version, options.signal);
    return reply;
  }
  return 'error' in reply && reply.resumable && options.retry !== false
    ? run.unlessOvertaken(host.answer({ version, step: reply.step }))
    : reply;
}

/** Goes on with a run that had stopped, with an answer or without one. */
export async function resume(run: OpenRun, answer: unknown): Promise<RunOutcome> {
  const { host, file, options } = run;
  if (answer === undefined && options.comment !== undefined) {
    const detail = { missing: [], invalid: ['comment'] };
    throw new InvalidInput('invalid_input', 'A comment goes with an answer, and none was given.', detail);
  }
  if (answer === undefined) return drive(run, await catchUp(run));
  if (file.rebuilt) {
    const message = `The run's file was lost or damaged, so this answer may be for an earlier pause, and was not used. \`aip resume ${file.handle.run_id}\` alone shows where the run is now.`;
    throw new AipError('stale_run', message);
  }
  if (file.handle.version === undefined) file.savePosition(await host.current());
  return drive(run, await sendAnswer(run, answer, options));
}

/** Shows where the run stands, and does nothing to it. With `wait`, once it has moved or `signal` aborts. */
export async function look(run: OpenRun): Promise<RunOutcome> {
  const { host, file } = run;
  const { wait, signal } = run.options;
  let reply = await host.current();
  const { version = reply.version } = file.handle;
  try {
    while (wait && mayMove(reply) && reply.version === version) reply = await host.next(version, signal);
  } catch (error) {
    if (!signal?.aborted) throw error;
  }
  // Only a reply that grants a lease shows a script to run.
  const stop = reply as Stop;
  // Saving the position would discard a result that is yet to be delivered.
  return file.handle.pending ? toOutcome(stop, host, file.path) : run.show(stop);
}
