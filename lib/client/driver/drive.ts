import type { Reply } from '../../engine/outcome-schema.ts';
import type { Declined } from '../../models/task-agent.ts';
import { getApproval, type RunOutcome, type Stop } from '../runs/outcomes.ts';
import { sendAnswer } from './answer.ts';
import { askModel } from './model-step.ts';
import type { OpenRun } from './open-run.ts';
import { claimScript, executeScript } from './script-step.ts';

export interface Advanced {
  stop: Stop;
  /** Why the agent model left the task at `stop` undone. */
  declined?: Declined;
}

/** Runs scripts and asks models, until the run is over or needs someone else. `mayAsk` can keep a pause from the models. */
export async function advance(run: OpenRun, first: Reply, mayAsk = (_pause: Reply) => true): Promise<Advanced> {
  for (let reply = first; ; ) {
    for (const step of reply.steps) run.options.onStep?.(step);
    if (!('paused' in reply)) return { stop: reply };
    if (reply.paused === 'execute') {
      reply = await executeScript(run, reply);
    } else if (reply.paused === 'waiting') {
      const next = await claimScript(run, reply);
      if (!next) return { stop: reply };
      reply = next;
    } else {
      const { next, declined } = mayAsk(reply) ? await askModel(run, reply) : {};
      if (!next) return { stop: reply, declined };
      reply = next;
    }
  }
}

/** Takes a run as far as this client can: it advances the run and, at each pause, asks its user or waits for others. */
export async function drive(run: OpenRun, first: Reply): Promise<RunOutcome> {
  const { wait, signal } = run.options;
  for (let reply = first; ; ) {
    const { stop, declined } = await advance(run, reply);
    const outcome = await run.show(stop);
    if (outcome.done) return outcome;
    if (outcome.paused === 'client_task' && declined) outcome.declined = declined;

    const { from = 'you' } = getApproval(stop) ?? {};
    if (outcome.paused === 'waiting' || from !== 'you') {
      if (!wait || from === 'nobody') return outcome;
      reply = await run.host.next(stop.version, signal);
    } else {
      const answer = await run.options.onPause?.(outcome);
      if (answer === undefined || answer === null) return outcome;
      reply = await sendAnswer(run, answer);
    }
  }
}
