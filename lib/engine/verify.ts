import { LIMITS } from '../format/limits.ts';
import type { Procedure } from '../format/procedure.ts';
import type { Sha256 } from '../format/revision.ts';
import { getReadKeys } from '../format/steps.ts';
import { quote } from '../format/wording.ts';
import type { Command } from './commands.ts';
import { advance, start } from './engine.ts';
import { inheritedSteps } from './fork.ts';
import { findBreak, payloadLength, type RunIdentity, type SealedEntry, unseal } from './log/chain.ts';
import { type Entry, type Event, eventSchema, type Inherited, REPORTED_FAILURES, stampSchema } from './log/events.ts';
import { expandEvent } from './log/expand.ts';
import { applyEntry, runBefore } from './log/fold.ts';
import { ENTRIES_TO_RECOVER } from './log/recorder.ts';
import { FIRST_RULES } from './log/rules.ts';
import { Refusal } from './refusal.ts';
import { getLease, inputsFor, isOver, type Run } from './run.ts';
import { failed } from './steps/behaviour.ts';
import { behaviourFor, waitingBehaviour } from './steps.ts';
import { isSameJson } from './values/equal.ts';

export interface LogFault {
  /** The number of the first entry that is wrong. */
  entry: number;
  message: string;
}

export type Verdict = { fault: LogFault } | { fault?: undefined; run: Run; log: Entry[] };

/** Checks a log's chain; then gives the engine each answer again, and checks that it writes what the log says, by each entry's own rules. */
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
    const log: Entry[] = [];
    for (const stored of sealed) {
      log.push(readEntry(stored, log));
      entry++;
    }
    entry = 0;
    if (log[0]?.type !== 'start') throw new Error('The log does not open with its start.');
    const run = runBefore(identity, log[0]);
    while (entry < log.length) {
      for (const event of expectedEvents(procedure, run, log, sha256)) {
        const found = log[entry];
        if (!found) throw new Error(`The log stops short: ${described(event)} is due here.`);
        if (event.type === 'inherited') assertInheritable(procedure, run, event);
        const expected = found.rules === FIRST_RULES ? expandEvent(procedure, run.state, event) : event;
        if (!isSameJson(comparable(found), comparable(expected))) throw new Error(mismatch(found, expected));
        applyEntry(procedure, run, found);
        if (isTakenOver(found) && !isTakenOver(log[entry + 1])) assertForkPoint(procedure, run);
        entry++;
      }
    }
    return { run: { ...run, logLength: payloadLength(sealed) }, log };
  } catch (error) {
    const { message } = error as Error;
    const isNewer = error instanceof Refusal && error.kind === 'not_supported';
    return { fault: { entry, message: isNewer ? message : `The run did not follow its procedure. ${message}` } };
  }
}

const SALTED = /^\{"salt":"[0-9a-f]{32}"/;

function readEntry(stored: SealedEntry, before: readonly Entry[]): Entry {
  const entry = unseal(stored);
  if (!eventSchema.safeParse(entry).success || !stampSchema.safeParse(entry).success || entry.seq !== before.length)
    throw new Error('This is no entry that the engine writes.');
  if (entry.rules < (before.at(-1)?.rules ?? FIRST_RULES))
    throw new Error('It claims older rules than the entry before it.');
  if (entry.rules > FIRST_RULES && !SALTED.test(stored.payload)) throw new Error('Its payload has no salt.');
  return entry;
}

const described = ({ type, step }: Event): string => `a "${type}" entry at ${quote(step)}`;

const mismatch = (found: Event, due: Event): string =>
  described(found) === described(due)
    ? `What this "${found.type}" entry holds is not what the engine writes at ${quote(found.step)}.`
    : `The log has ${described(found)}, where ${described(due)} is due.`;

/** A failure's wording is left out, so that a later release can put it better and still verify old logs. */
const comparable = ({ type, step, payload }: Event): unknown => [
  type,
  step,
  'failure' in payload ? { ...payload, failure: { ...payload.failure, message: '' } } : payload,
];

/** What the engine writes for the call that the log's next entry stands for. */
function expectedEvents(procedure: Procedure, run: Run, log: readonly Entry[], sha256: Sha256): readonly Event[] {
  const entry = log[run.version] as Entry;
  const context = { actor: entry.actor, at: entry.at, sha256, newSalt: () => '' };
  if (entry.type === 'start' && run.version === 0) {
    const end = log.findIndex(({ type }, seq) => seq > 0 && type !== 'inherited');
    const inherited = entry.payload.parent ? inheritedSteps(log.slice(1, end < 0 ? undefined : end)) : [];
    return start(procedure, run, { ...entry.payload, inherited, claim: false }, context).entries;
  }
  if (entry.type === 'failure' && entry.payload.failure.error !== 'lease_lapsed') {
    // What was reported is not kept whole, so it cannot be given again.
    assertMayFail(procedure, run, entry);
    return [failed(procedure.step(run.step), entry.payload.failure)];
  }
  return advance(procedure, run, commandBehind(procedure, run, entry), context).entries;
}

function commandBehind(procedure: Procedure, run: Run, entry: Entry): Command {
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
      const answer = waitingBehaviour(procedure.step(run.step)).answerBehind(entry.payload, run);
      return { ...answering, ...answer, comment: entry.payload.approval?.comment };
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
function assertInheritable(procedure: Procedure, run: Run, { step: name, payload }: Inherited): void {
  const step = procedure.step(run.step);
  const behaviour = behaviourFor(step);
  const { actor: _actor, at: _at, ...completion } = payload;
  const isPossible = (): boolean =>
    behaviour.awaits === null
      ? step !== procedure.end && isSameJson(completion, behaviour.pass(step, inputsFor(step, run)).payload)
      : payload.kind === step.kind &&
        isSameJson(payload.inputs?.toSorted(), getReadKeys(step).sort()) &&
        behaviour.accepts(step, payload.result);
  if (name !== step.name || !isPossible())
    throw new Error(`The step that it inherits is not one that ${quote(step.name)} could have made.`);
}
