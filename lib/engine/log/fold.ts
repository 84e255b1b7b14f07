import type { Procedure } from '../../format/procedure.ts';
import type { Step } from '../../format/schema.ts';
import type { JsonObject } from '../../format/values.ts';
import { blankRun, copyRun, getLease, type Run } from '../run.ts';
import { behaviourFor } from '../steps.ts';
import { payloadLength, type RunIdentity, type SealedEntry, unseal } from './chain.ts';
import type { Entry } from './events.ts';

/** The only way that a run changes, whether live or folded. It writes to `run`: pass a copy. */
export function applyEntry(procedure: Procedure, run: Run, entry: Entry): void {
  const { phase } = run;
  run.version = entry.seq + 1;
  run.head = entry.hash;
  run.updatedAt = entry.at;
  switch (entry.type) {
    case 'start':
      run.delegated = entry.payload.delegate;
      if (entry.payload.parent) run.parent = entry.payload.parent;
      arrive(run, entry.step, entry.payload.input);
      break;
    case 'step':
    case 'inherited':
      complete(run, procedure.step(entry.step), entry.payload.result);
      break;
    case 'proposal':
      run.phase = { kind: 'review', proposal: entry.payload };
      break;
    case 'claim':
      run.worker = entry.payload.worker ?? run.worker;
      run.phase = { kind: 'claimed', lease: { holder: entry.actor, version: run.version } };
      break;
    case 'failure': {
      const { failure } = entry.payload;
      run.historyLength++;
      run.phase = { kind: 'failed', failure, lease: failure.error === 'lease_lapsed' ? getLease(run) : undefined };
      break;
    }
    case 'retry':
      run.phase = { kind: 'open' };
      break;
    case 'cancel':
      run.phase = { kind: 'cancelled', by: entry.actor, reason: entry.payload.reason };
      break;
  }
  // Each change of step or phase makes a new phase object.
  if (run.phase !== phase) run.phaseVersion = run.version;
}

function arrive(run: Run, step: string, produced: JsonObject): void {
  for (const [key, value] of Object.entries(produced)) if (value !== undefined) run.state.set(key, value);
  run.step = step;
  run.arrivedAt = run.version - 1;
  run.phase = { kind: 'open' };
}

function complete(run: Run, step: Step, result: JsonObject): void {
  const behaviour = behaviourFor(step);
  const next = behaviour.next(step, result);
  run.after = step.name;
  run.historyLength++;
  if (next === null) run.phase = { kind: 'done' };
  else arrive(run, next, behaviour.produced(result));
}

/** A run before its log, whose `first` entry says who started it and when. */
export function runBefore(identity: RunIdentity, first: Entry | undefined): Run {
  if (first?.type !== 'start') throw new Error(`The log of run ${identity.id} does not open with its start`);
  return blankRun(identity, first.actor, first.at, first.hash);
}

/** Where further stored entries take a run. Given only a run's identity, they are the start of its log. */
export function fold(
  procedure: Procedure,
  from: Run | RunIdentity,
  sealed: readonly SealedEntry[],
): { run: Run; entries: Entry[] } {
  const entries = sealed.map(unseal);
  const run = 'phase' in from ? copyRun(from) : runBefore(from, entries[0]);
  for (const entry of entries) applyEntry(procedure, run, entry);
  run.logLength += payloadLength(sealed);
  return { run, entries };
}
