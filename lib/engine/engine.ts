/**
 * The engine's front door. A procedure, a run and a command go in; the next run, the entries for its log and its due
 * work come out, or a Refusal is thrown. Nothing that is passed in is changed, and nothing else is touched.
 */
import type { Procedure } from '../format/procedure.ts';
import { quote } from '../format/wording.ts';
import { assertApprover, assertNoneInherited } from './approvals.ts';
import type { Answer, Claim, Command, Start } from './commands.ts';
import { firstLink, type RunIdentity } from './log/chain.ts';
import type { Event, Failure } from './log/events.ts';
import { type Context, Recorder, type Transition } from './log/recorder.ts';
import { Refusal } from './refusal.ts';
import { blankRun, getLease, inputsFor, isOver, LEASE_SECONDS, type Run } from './run.ts';
import { awaitedBy } from './status.ts';
import { failed, invalidField } from './steps/behaviour.ts';
import { leaseHeld } from './steps/execution.ts';
import { behaviourFor, waitingBehaviour } from './steps.ts';
import { assertFit, shapeOfFields } from './values/fit.ts';
import { checkJson } from './values/json.ts';

const LAPSED: Failure = {
  error: 'lease_lapsed',
  message: `The client running this script went silent for ${LEASE_SECONDS} s. The script may have done its work, or be running still: check before you retry.`,
  resumable: true,
};

export function start(procedure: Procedure, identity: RunIdentity, command: Start, context: Context): Transition {
  const { input, delegate = false, parent, inherited = [] } = command;
  const step = procedure.start.name;
  checkJson(input, 'The input', 'invalid_input');
  assertFit(input, shapeOfFields(procedure.start.inputs), { what: 'The input', kind: 'invalid_input', step });
  assertNoneInherited(procedure, inherited);

  const run = blankRun(identity, context.actor, context.at, firstLink(identity, context.sha256));
  const recorder = new Recorder(procedure, run, context);
  recorder.record({ type: 'start', step, payload: { input, delegate, ...(parent && { parent }) } });
  for (const event of inherited) recorder.record(event);
  proceed(recorder, command.claim);
  recorder.assertRoom();
  return recorder.finish();
}

export function advance(procedure: Procedure, run: Run, command: Command, context: Context): Transition {
  assertCurrent(run, command);
  const recorder = new Recorder(procedure, run, context);
  switch (command.type) {
    case 'answer':
      recorder.record(answered(procedure, run, command, context));
      proceed(recorder, command.claim);
      recorder.assertRoom();
      break;
    case 'claim':
      recorder.record(claimed(procedure, run, command));
      recorder.assertRoom();
      break;
    // A full log still takes these two.
    case 'lapse':
      if (run.phase.kind !== 'claimed') throw new Refusal('conflict', `Run ${run.id} has no lease to lapse.`);
      recorder.record(failed(procedure.step(run.step), LAPSED));
      break;
    case 'cancel':
      recorder.record({ type: 'cancel', step: run.step, payload: { reason: command.reason } });
      break;
  }
  return recorder.finish();
}

/** Whether the run's step or phase has changed since the version that a command names. */
export function isStale(run: Run, command: Command): boolean {
  const { version = run.version } = command;
  // A lapse changes the phase, but the result of the script that went silent still counts.
  if (command.type === 'answer' && command.answer !== undefined && version === getLease(run)?.version) return false;
  return version < run.phaseVersion || version > run.version;
}

function assertCurrent(run: Run, command: Command): void {
  const stale = (message: string): Refusal =>
    new Refusal('stale_run', message, { location: run.step, version: run.version });
  if (isStale(run, command)) {
    const isAhead = (command.version ?? 0) > run.version;
    const why = isAhead ? 'it has not got that far, or its store was restored' : 'someone else has acted on it';
    throw stale(`Run ${run.id} is at version ${run.version}, not ${command.version}: ${why}.`);
  }
  if (isOver(run)) {
    const how = run.phase.kind === 'failed' ? 'has failed, and no retry can mend it' : `is ${run.phase.kind}`;
    throw new Refusal('server', `Run ${run.id} ${how}.`);
  }
  if (command.type === 'answer' && command.step !== undefined && command.step !== run.step) {
    throw stale(`Run ${run.id} is at step ${quote(run.step)}, not ${quote(command.step)}.`);
  }
}

function answered(procedure: Procedure, run: Run, command: Answer, context: Context): Event {
  const step = procedure.step(run.step);
  const { answer, attribution, comment } = command;
  const isApproval = procedure.approvals.has(step.name);

  if (comment !== undefined && !isApproval)
    throw invalidField(step, 'comment', 'is no approval, and takes no comment.');
  if (answer === undefined) {
    if (run.phase.kind === 'failed') return { type: 'retry', step: step.name, payload: {} };
    const hint = run.phase.kind === 'review' ? ' To accept the proposed answers, send {}.' : '';
    throw invalidField(step, 'answer', `has not failed, so there is nothing to retry: it needs an answer.${hint}`);
  }
  // Scopes are the host's to check.
  if (isApproval) assertApprover({ actor: context.actor, reviews: true }, run, attribution);
  const event = waitingBehaviour(step).complete(step, { ...command, answer }, { procedure, run }, context);
  if (isApproval && event.type === 'step') event.payload.approval = { comment: comment ?? '' };
  return event;
}

function claimed(procedure: Procedure, run: Run, { worker, host }: Claim): Event {
  if (run.phase.kind === 'claimed') throw leaseHeld(run);
  if (awaitedBy(procedure, run) !== 'claim')
    throw new Refusal('conflict', `Run ${run.id} has no script waiting to be claimed.`);
  return { type: 'claim', step: run.step, payload: { worker, host } };
}

/** Goes on until a client must act. A starter who reaches a script gets its lease. */
function proceed(recorder: Recorder, mayClaim = true): void {
  const { procedure, run, context } = recorder;
  const takesLease = mayClaim && !run.delegated && context.actor.id === run.starter.id;
  while (run.phase.kind === 'open') {
    const step = procedure.step(run.step);
    const behaviour = behaviourFor(step);
    if (behaviour.awaits === null) recorder.record(behaviour.pass(step, inputsFor(step, run)));
    else if (behaviour.awaits === 'claim' && takesLease)
      recorder.record({ type: 'claim', step: step.name, payload: {} });
    else break;
  }
}
