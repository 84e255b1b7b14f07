import { assertApprover, type Viewer } from '../../engine/approvals.ts';
import type { Command } from '../../engine/commands.ts';
import { Refusal } from '../../engine/refusal.ts';
import { awaitedBy, getLease, type Run } from '../../engine/run.ts';
import type { Procedure } from '../../format/procedure.ts';
import { isObject } from '../../format/values.ts';
import { type Caller, can, demand } from './caller.ts';

const started = (caller: Caller, run: Run): boolean => caller.actor.id === run.starter.id && can(caller, 'run');
const worksOn = (caller: Caller, run: Run): boolean => run.delegated && can(caller, 'work');

export const toViewer = (caller: Caller): Viewer => ({ actor: caller.actor, reviews: can(caller, 'review') });

const refuse = (caller: Caller, act: string, run: Run, others: string): Refusal =>
  new Refusal(
    'forbidden',
    `${caller.actor.name} may not ${act} run ${run.id}. That is for its starter, with the "run" scope${others}.`,
  );

/** Before a run is looked for, so that one with no business here cannot learn which runs exist. */
export const demandRuns = (caller: Caller): void => demand(caller, 'run', 'read', 'review', 'work');

export function demandSight(caller: Caller, run: Run): void {
  if (can(caller, 'read', 'review') || started(caller, run) || worksOn(caller, run)) return;
  throw refuse(caller, 'see', run, ', and for callers with "read" or "review"');
}

function demandExecutor(caller: Caller, { forWorkers, meta }: Procedure): void {
  if (!forWorkers || can(caller, 'work')) return;
  const message = `${meta.name} takes the results of scripts and models only from a worker, and ${caller.actor.name} lacks the "work" scope.`;
  throw new Refusal('forbidden', message, { scope: 'work' });
}

/** Scripts run next to their starter's data, unless the run was handed to workers. */
export function demandScriptRunner(caller: Caller, procedure: Procedure, run: Run): void {
  demandExecutor(caller, procedure);
  if (started(caller, run) || worksOn(caller, run)) return;
  throw refuse(caller, 'run the scripts of', run, run.delegated ? ', and for callers with "work"' : '');
}

const isFromModel = (attribution: unknown): boolean => isObject(attribution) && attribution.resolver !== 'manual';

export function demandRightTo(command: Command, caller: Caller, procedure: Procedure, run: Run): void {
  if (command.type === 'lapse') return;
  const answer = command.type === 'answer' && command.answer !== undefined ? command : undefined;
  // A stale answer was meant for another step, so only the engine's refusal makes sense of it.
  const stale = answer && answer.version !== run.version && answer.version !== getLease(run)?.version;
  const current = stale ? undefined : answer;
  const awaited = awaitedBy(procedure, run);
  if (command.type === 'claim' || (current && procedure.step(run.step).kind === 'execution')) {
    demandScriptRunner(caller, procedure, run);
    return;
  }
  if (current && awaited === 'approval') assertApprover(toViewer(caller), run, current.attribution);
  const fromModel = current && isFromModel(current.attribution);
  if (fromModel) demandExecutor(caller, procedure);
  if (started(caller, run) || can(caller, 'review')) return;
  // A worker passes on what a model said. It cannot vouch that the answer was reviewed.
  const relaysModel =
    fromModel &&
    (awaited === 'decision' || awaited === 'client_task') &&
    !(current.attribution as { reviewed?: unknown }).reviewed;
  if (worksOn(caller, run) && (relaysModel || stale)) return;
  throw refuse(caller, command.type, run, ', and for callers with "review"');
}
