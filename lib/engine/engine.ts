/**
 * The engine's front door. A procedure, a run and a command go in; the next run and the entries for
 * its log come out, or a Refusal is thrown. Nothing that is passed in is changed, and nothing else is touched.
 */
import type { Procedure, WorkingStep } from '../format/procedure.ts';
import type { StepOf } from '../format/schema.ts';
import { branchFor } from '../format/steps.ts';
import { type Json, type JsonObject, own } from '../format/values.ts';
import { quote, quoteAll } from '../format/wording.ts';
import { assertApprover, assertNoneInherited } from './approvals.ts';
import type { Answer, Claim, Command, Start } from './commands.ts';
import { decide, settle, taskAttribution } from './decisions.ts';
import { firstLink, type RunIdentity } from './log/chain.ts';
import type { Event } from './log/events.ts';
import { type Context, Recorder, type Transition } from './log/recorder.ts';
import { referencesOf } from './outcome.ts';
import { Refusal } from './refusal.ts';
import { awaitedBy, blankRun, copyRun, getLease, inputsFor, isOver, LEASE_SECONDS, type Run } from './run.ts';
import { recordScript } from './script-report.ts';
import { isDrawn } from './spot-check.ts';
import { assertFit, shapeOfFields } from './values/fit.ts';
import { checkJson } from './values/json.ts';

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
  return proceed(recorder, command.claim);
}

export function advance(procedure: Procedure, run: Run, command: Command, context: Context): Transition {
  assertCurrent(run, command);
  const recorder = new Recorder(procedure, copyRun(run), context);
  switch (command.type) {
    case 'answer':
      recorder.record(answered(procedure, run, command, context));
      return proceed(recorder, command.claim);
    case 'claim':
      recorder.record(claimed(procedure, run, command));
      break;
    case 'lapse':
      if (run.phase.kind !== 'claimed') throw new Refusal('conflict', `Run ${run.id} has no lease to lapse.`);
      recorder.fail({
        error: 'lease_lapsed',
        message: `The client running this script went silent for ${LEASE_SECONDS} s. The script may have done its work, or be running still: check before you retry.`,
        resumable: true,
      });
      break;
    case 'cancel':
      recorder.record({ type: 'cancel', step: run.step, payload: { reason: command.reason } });
      break;
  }
  return recorder.transition;
}

/** A lapse moves the version on, but the result of the script that went silent still counts. */
const reportsLeasedScript = (run: Run, command: Command): boolean =>
  command.type === 'answer' && command.answer !== undefined && command.version === getLease(run)?.version;

function assertCurrent(run: Run, command: Command): void {
  const named = command.version ?? run.version;
  const stale = (message: string): Refusal =>
    new Refusal('stale_run', message, { location: run.step, version: run.version });
  if (named !== run.version && !reportsLeasedScript(run, command)) {
    throw stale(`Run ${run.id} is at version ${run.version}, not ${named}: someone else has acted on it.`);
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
  const step = procedure.step(run.step) as WorkingStep;
  const { answer, attribution, comment } = command;
  const isApproval = procedure.approvals.has(step.name);
  const { phase } = run;
  const unfit = (message: string, field: string): Refusal =>
    new Refusal('invalid_input', `Step ${quote(step.name)} ${message}`, {
      location: step.name,
      missing: [],
      invalid: [field],
    });

  if (comment !== undefined && !isApproval) throw unfit('is no approval, and takes no comment.', 'comment');
  if (answer === undefined) {
    if (phase.kind === 'failed') return { type: 'retry', step: step.name, payload: {} };
    const hint = phase.kind === 'review' ? ' To accept the proposed answers, send {}.' : '';
    throw unfit(`has not failed, so there is nothing to retry: it needs an answer.${hint}`, 'answer');
  }
  if (step.kind === 'execution' && attribution !== undefined && attribution !== null) {
    throw unfit('is a script, and takes no attribution.', 'attribution');
  }
  const input = inputsFor(step, run);

  if (step.kind === 'execution') {
    if (!reportsLeasedScript(run, command)) {
      if (phase.kind === 'failed')
        throw unfit('has failed. A retry takes no answer, and cannot change the state.', 'answer');
      throw new Refusal(
        'conflict',
        `Step ${quote(step.name)} is a script that nobody has claimed, so it takes no result.`,
      );
    }
    if (getLease(run)?.holder.id !== context.actor.id) throw leaseHeld(run);
    return recordScript(step, input, answer);
  }
  // Scopes are the host's to check.
  if (isApproval) assertApprover({ actor: context.actor, reviews: true }, run, attribution);
  checkJson(answer, 'The answer', step.kind === 'decision' ? 'invalid_input' : 'invalid_output');
  const event =
    step.kind === 'client_task'
      ? performed(procedure, step, input, answer, attribution)
      : phase.kind === 'review'
        ? settle(step, input, phase.proposal, answer, attribution)
        : decide(step, input, answer, attribution, isDrawn(procedure, run, context));
  if (isApproval && event.type === 'step') event.payload.approval = { comment: comment ?? '' };
  return event;
}

function performed(
  procedure: Procedure,
  step: StepOf<'client_task'>,
  input: JsonObject,
  answer: Json,
  claimed: unknown,
): Event {
  const attribution = taskAttribution(step, claimed);
  const what = `The answer to step ${quote(step.name)}`;
  assertFit(answer, shapeOfFields(step.outputs), { what, kind: 'invalid_output', step: step.name });
  const result = { task: procedure.renderTask(step, input).text, references: referencesOf(procedure, step), answer };
  return {
    type: 'step',
    step: step.name,
    payload: { kind: 'client_task', input, result, ...(attribution && { attribution }) },
  };
}

const leaseHeld = (run: Run): Refusal =>
  new Refusal('lease_held', `${getLease(run)?.holder.name} is running the script of step ${quote(run.step)}.`, {
    location: run.step,
  });

function claimed(procedure: Procedure, run: Run, { worker, host }: Claim): Event {
  if (run.phase.kind === 'claimed') throw leaseHeld(run);
  if (awaitedBy(procedure, run) !== 'claim')
    throw new Refusal('conflict', `Run ${run.id} has no script waiting to be claimed.`);
  return { type: 'claim', step: run.step, payload: { worker, host } };
}

/** Passes routers and the end, and stops where a client must act. A starter who reaches a script gets its lease. */
function proceed(recorder: Recorder, mayClaim = true): Transition {
  const { run } = recorder.transition;
  while (run.phase.kind === 'open') {
    const step = recorder.procedure.step(run.step);
    if (step.kind === 'router') {
      route(recorder, step, inputsFor(step, run));
    } else if (step.kind === 'end') {
      recorder.record({ type: 'step', step: step.name, payload: { kind: 'end', result: inputsFor(step, run) } });
    } else if (
      step.kind === 'execution' &&
      mayClaim &&
      !run.delegated &&
      recorder.context.actor.id === run.starter.id
    ) {
      recorder.record({ type: 'claim', step: step.name, payload: {} });
    } else break;
  }
  return recorder.transition;
}

function route(recorder: Recorder, step: StepOf<'router'>, input: JsonObject): void {
  const value = branchFor(input[step.branch_on] as Json);
  const to = own(step.branches, value);
  if (to !== undefined) {
    recorder.record({ type: 'step', step: step.name, payload: { kind: 'router', input, result: { to } } });
    return;
  }
  recorder.fail({
    error: 'invalid_input',
    message: `${quote(step.branch_on)} is ${quote(value)}, and router ${quote(step.name)} has branches only for ${quoteAll(Object.keys(step.branches))}.`,
    resumable: false,
    missing: [],
    invalid: [step.branch_on],
  });
}
