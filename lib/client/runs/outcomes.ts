import type { Approval, PauseOf, Reply } from '../../engine/outcome-schema.ts';
import type { JsonObject } from '../../format/values.ts';
import type { Declined } from '../../models/task-agent.ts';
import { RunError } from '../errors.ts';
import type { RunHost } from './host.ts';
import { referencePath } from './references.ts';

interface Located {
  run_id: string;
  run_file: string;
}

export type DecisionPause = Omit<PauseOf<'decision'>, 'thresholds'> & Located;
export type ReviewPause = PauseOf<'review'> & Located;
export type TaskPause = Omit<PauseOf<'client_task'>, 'references'> &
  Located & {
    skill_dir: string;
    references: { uri: string; description: string; path: string }[];
    /** Why the agent model left the task undone. */
    declined?: Declined;
  };
/** The next step is a script that someone else runs. */
export type WaitingPause = PauseOf<'waiting'> & Located;

/** A pause that takes an answer. */
export type Question = DecisionPause | ReviewPause | TaskPause;
export type Paused = (Question | WaitingPause) & { done?: undefined };
export type Done = { done: true; paused?: undefined; state: JsonObject } & Located;

/** Exactly what `aip run` prints. */
export type RunOutcome = Paused | Done;

/** A reply that grants no lease, so the client may stop at it. */
export type Stop = Exclude<Reply, { paused: 'execute' }>;

export const getApproval = (reply: Reply): Approval | undefined => ('approval' in reply ? reply.approval : undefined);

/** A reply as its user sees it, the same whether a folder or a server gave it. A failure is thrown. */
export async function toOutcome(reply: Stop, host: RunHost, runFile: string): Promise<RunOutcome> {
  const { run_id, name, revision, version: _version, head: _head, steps: _steps, ...outcome } = reply;
  const place = { run_id, run_file: runFile };
  if ('error' in outcome) {
    const { error, step, message, ...detail } = outcome;
    throw new RunError({ error, step, message, ...detail, ...place });
  }
  if ('done' in outcome || outcome.paused === 'review' || outcome.paused === 'waiting') return { ...outcome, ...place };
  if (outcome.paused === 'decision') {
    const { thresholds: _, ...asked } = outcome;
    return { ...asked, ...place };
  }
  const skill_dir = await host.skillDir({ name, revision });
  const references = outcome.references.map((reference) => ({
    ...reference,
    path: referencePath(skill_dir, reference.uri),
  }));
  return { ...outcome, references, skill_dir, ...place };
}
