import { LIMITS } from '../format/limits.ts';
import type { Procedure } from '../format/procedure.ts';
import type { Sha256 } from '../format/revision.ts';
import { branchFor, getOutputs } from '../format/steps.ts';
import { type Json, type JsonObject, own } from '../format/values.ts';
import { quote } from '../format/wording.ts';
import type { Command } from './commands.ts';
import { advance, start } from './engine.ts';
import { inheritedSteps } from './fork.ts';
import { findBreak, type RunIdentity, type SealedEntry, unseal } from './log/chain.ts';
import { type Entry, type Event, eventSchema, REPORTED_FAILURES, stampSchema } from './log/events.ts';
import { ENTRIES_TO_RECOVER } from './log/recorder.ts';
import { applyEntry, blankRun, getLease, inputsFor, isOver, producedBy, type Run } from './run.ts';
import { findMismatch, shapeOfFields, shapeOfQuestions } from './values/fit.ts';

export interface LogFault {
  /** The number of the first entry that is wrong. */
  entry: number;
  message: string;
}

export type Verdict = { fault: LogFault } | { fault?: undefined; run: Run; log: Entry[] };

/** Checks a log's chain; then gives the engine each answer again, and checks that it writes what the log says. */
export function verifyLog(
  procedure: Procedure,
  identity: RunIdentity,
  sealed: readonly SealedEntry[],
  sha256: Sha256,
): Verdict {
  const broken = findBreak(identity, sealed, sha256);
  if (broken !== undefined) {
    const message =
      'Its hash does not follow from the entry before: it was changed or moved, or one before it was dropped.';
    return { fault: { entry: broken, message } };
  }
  let entry = 0;
  try {
    const log = sealed.map((stored, seq) => {
      entry = seq;
      return opened(stored, seq);
    });
    entry = 0;
    const [first] = log;
    if (first?.type !== 'start') throw new Error('The log does not open with its start.');
    const run = blankRun(identity, first.actor, first.at, first.hash);
    while (entry < log.length) {
      for (const due of dueNext(procedure, run, log, sha256)) {
        const found = log[entry];
        if (!found) throw new Error(`The log stops short: ${described(due)} is due here.`);
        if (gistOf(found) !== gistOf(due)) throw new Error(mismatch(found, due));
        if (found.type === 'inherited') assertInheritable(procedure, run, found);
        applyEntry(procedure, run, found);
        if (isTakenOver(found) && !isTakenOver(log[entry + 1])) assertForkPoint(procedure, run);
        entry++;
      }
    }
    return { run, log };
  } catch (error) {
    return { fault: { entry, message: `The run did not follow its procedure. ${(error as Error).message}` } };
  }
}

function opened(stored: SealedEntry, seq: number): Entry {
  const entry = unseal(stored);
  if (!eventSchema.safeParse(entry).success || !stampSchema.safeParse(entry).success || entry.seq !== seq)
    throw new Error('This is no entry that the engine writes.');
  return entry;
}

const described = ({ type, step }: Event): string => `a "${type}" entry at ${quote(step)}`;

const mismatch = (found: Event, due: Event): string =>
  described(found) === described(due)
    ? `What this "${found.type}" entry holds is not what the engine writes at ${quote(found.step)}.`
    : `The log has ${described(found)}, where ${described(due)} is due.`;

/** A failure's wording is left out, so that a later release can put it better and still verify old logs. */
const gistOf = ({ type, step, payload }: Event): string =>
  JSON.stringify([
    type,
    step,
    'failure' in payload ? { ...payload, failure: { ...payload.failure, message: '' } } : payload,
  ]);

/** What the engine writes for the call that the log's next entry stands for. */
function dueNext(procedure: Procedure, run: Run, log: readonly Entry[], sha256: Sha256): readonly Event[] {
  const entry = log[run.version] as Entry;
  const context = { actor: entry.actor, at: entry.at, sha256 };
  if (entry.type === 'start' && run.version === 0) {
    const end = log.findIndex(({ type }, seq) => seq > 0 && type !== 'inherited');
    const inherited = entry.payload.parent ? inheritedSteps(log.slice(1, end < 0 ? undefined : end)) : [];
    return start(procedure, run, { ...entry.payload, inherited, claim: false }, context).entries;
  }
  if (entry.type === 'failure' && entry.payload.failure.error !== 'lease_lapsed') {
    // What was reported is not kept whole, so it cannot be given again.
    assertMayFail(procedure, run, entry);
    const step = procedure.step(run.step);
    const payload = { step_kind: step.kind, input: inputsFor(step, run), failure: entry.payload.failure };
    return [{ type: 'failure', step: step.name, payload }];
  }
  return advance(procedure, run, commandBehind(entry, run), context).entries;
}

function commandBehind(entry: Entry, run: Run): Command {
  const answering = { type: 'answer', version: run.version, step: entry.step, claim: false } as const;
  switch (entry.type) {
    case 'claim':
    case 'cancel':
      return { ...entry.payload, type: entry.type };
    case 'failure':
      return { type: 'lapse', version: run.version };
    case 'retry':
      return answering;
    case 'proposal':
      return { ...answering, answer: entry.payload.answers, attribution: entry.payload.attribution };
    case 'step': {
      const { kind, result, attribution, approval, seconds, host } = entry.payload;
      if (kind === 'execution') {
        const answer = { output: result, seconds, host } as JsonObject;
        return { ...answering, version: getLease(run)?.version ?? run.version, answer };
      }
      const answer = kind === 'decision' ? result.answers : result.answer;
      const claimed = run.phase.kind === 'review' ? undefined : attribution;
      return { ...answering, answer, attribution: claimed, comment: approval?.comment };
    }
    default:
      throw new Error(`${described(entry)} belongs at the start of a log.`);
  }
}

function assertMayFail(procedure: Procedure, run: Run, { actor, payload }: Extract<Entry, { type: 'failure' }>): void {
  const { error, resumable } = payload.failure;
  const possible =
    error === 'limit_exceeded'
      ? !resumable && run.version + ENTRIES_TO_RECOVER > LIMITS.logEntries
      : resumable && REPORTED_FAILURES.some((kind) => kind === error) && getLease(run)?.holder.id === actor.id;
  if (!possible || isOver(run))
    throw new Error(`Step ${quote(run.step)} of ${procedure.meta.name} could not fail with "${error}" here.`);
}

const isTakenOver = (entry?: Entry): boolean => entry?.type === 'start' || entry?.type === 'inherited';

/** What a fork says of its parent, as far as that can be judged without the parent. */
function assertForkPoint({ approvals }: Procedure, { parent, step }: Run): void {
  if (!parent) return;
  if (parent.step !== step)
    throw new Error(`It claims to fork at ${quote(parent.step)}, and starts at ${quote(step)}.`);
  if (approvals.size > 0 && !parent.requesters?.length)
    throw new Error('It does not say who started its parent, and so who may not approve it.');
}

/** A fork's own log must show that the steps it took over lead to where it starts. */
function assertInheritable(procedure: Procedure, run: Run, entry: Extract<Entry, { type: 'inherited' }>): void {
  const step = procedure.step(run.step);
  const { kind, input, result } = entry.payload;
  const read = inputsFor(step, run);
  const fits = (): boolean => {
    if (step.kind === 'end') return false;
    if (step.kind === 'router') return result.to === own(step.branches, branchFor(read[step.branch_on] as Json));
    const shape = step.kind === 'decision' ? shapeOfQuestions(step.questions) : shapeOfFields(getOutputs(step));
    return !findMismatch(producedBy(step, result), shape, 'The result');
  };
  if (entry.step !== step.name || kind !== step.kind || JSON.stringify(input) !== JSON.stringify(read) || !fits())
    throw new Error(`The step that it inherits is not one that ${quote(step.name)} could have made.`);
}
