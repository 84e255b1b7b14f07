import type { Reply } from '../../engine/outcome-schema.ts';
import type { ModelAnswer } from '../../models/decisions/decision-model.ts';
import type { Declined } from '../../models/task-agent.ts';
import { hasKind } from '../errors.ts';
import { getApproval } from '../runs/outcomes.ts';
import { readReference } from '../runs/references.ts';
import type { OpenRun } from './open-run.ts';

/** No model settles an approval, and only a worker's may answer a pause that is kept for workers. */
const admitsModel = ({ environment }: OpenRun, reply: Reply): boolean =>
  !getApproval(reply) && !('executor' in reply && !environment.worker);

/** Whether the run is at a decision that this client's model would answer. */
export const isDecisionForModel = (run: OpenRun, reply: Reply): boolean =>
  'paused' in reply && reply.paused === 'decision' && run.environment.models.decides && admitsModel(run, reply);

async function callModel(run: OpenRun, reply: Reply): Promise<ModelAnswer | Declined | undefined> {
  if (!('paused' in reply) || !admitsModel(run, reply)) return undefined;
  const { models } = run.environment;
  const { signal } = run.options;
  const { agent } = run.file.handle;
  if (reply.paused === 'decision' && models.decides) return models.decide(reply, signal);
  if (reply.paused === 'client_task' && agent?.steps.includes(reply.step))
    return models.perform(agent.model, reply, (uri) => readReference(reply, run.host, uri), signal);
  return undefined;
}

/** Puts a pause to a model, if this client has one for it. `next` is where the run goes with the model's answer. */
export async function askModel(
  run: OpenRun,
  pause: Extract<Reply, { paused: string }>,
): Promise<{ next?: Reply; declined?: Declined }> {
  try {
    const result = await callModel(run, pause);
    if (!result || !('answer' in result)) return { declined: result };
    return { next: await run.deliver({ version: pause.version, step: pause.step, ...result }) };
  } catch (error) {
    // The pause is then someone else's to answer.
    if (hasKind(error, 'forbidden')) return {};
    await run.save(pause);
    throw error;
  }
}
