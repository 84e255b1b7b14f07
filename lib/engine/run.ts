import type { Procedure, WorkingStep } from '../format/procedure.ts';
import type { Step } from '../format/schema.ts';
import type { Json, JsonObject } from '../format/values.ts';
import type { RunIdentity } from './log/chain.ts';
import type { Actor, Entry, Failure, Parent, Payload } from './log/events.ts';

export const LEASE_SECONDS = 30;

export interface Lease {
  holder: Actor;
  /** The run's version when the lease was granted. Its holder names this to renew or report. */
  version: number;
}

/** Where a run stands at its current step. */
export type Phase =
  | { kind: 'open' }
  | { kind: 'review'; proposal: Payload<'proposal'> }
  | { kind: 'claimed'; lease: Lease }
  /** `lease` is one that lapsed, whose result still counts. */
  | { kind: 'failed'; failure: Failure; lease?: Lease }
  | { kind: 'done' }
  | { kind: 'cancelled'; by: Actor; reason?: string };

/** All that a log adds up to. */
export interface Run extends RunIdentity {
  starter: Actor;
  delegated: boolean;
  parent?: Parent;
  /** The worker that last claimed one of its scripts. */
  worker: string | null;
  startedAt: string;
  updatedAt: string;
  /** The number of entries in its log. */
  version: number;
  head: string;
  state: Map<string, Json>;
  step: string;
  /** The entry that brought it to this step, which tells one visit from the next. */
  arrivedAt: number;
  after: string | null;
  historyLength: number;
  phase: Phase;
}

export const RUN_STATUSES = ['running', 'paused', 'failed', 'done', 'cancelled'] as const;
export type RunStatus = (typeof RUN_STATUSES)[number];

/** What a live run needs next: an answer, someone to claim its script, or that script's result. */
export const AWAITED = ['decision', 'review', 'client_task', 'approval', 'claim', 'script'] as const;
export type Awaited = (typeof AWAITED)[number];

const OPEN: Phase = { kind: 'open' };

/** A run before its first entry is applied. */
export const blankRun = (identity: RunIdentity, starter: Actor, at: string, head: string): Run => ({
  id: identity.id,
  name: identity.name,
  revision: identity.revision,
  starter,
  delegated: false,
  worker: null,
  startedAt: at,
  updatedAt: at,
  version: 0,
  head,
  state: new Map(),
  step: '',
  arrivedAt: 0,
  after: null,
  historyLength: 0,
  phase: OPEN,
});

export const copyRun = (run: Run): Run => ({ ...run, state: new Map(run.state) });

/** The only way that a run changes, whether live or folded. It writes to `run`: pass a copy. */
export function applyEntry(procedure: Procedure, run: Run, entry: Entry): void {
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
      run.phase = OPEN;
      break;
    case 'cancel':
      run.phase = { kind: 'cancelled', by: entry.actor, reason: entry.payload.reason };
      break;
  }
}

function arrive(run: Run, step: string, produced: JsonObject): void {
  for (const [key, value] of Object.entries(produced)) if (value !== undefined) run.state.set(key, value);
  run.step = step;
  run.arrivedAt = run.version - 1;
  run.phase = OPEN;
}

const PRODUCED: Record<WorkingStep['kind'], (result: JsonObject) => Json | undefined> = {
  decision: (result) => result.answers,
  client_task: (result) => result.answer,
  execution: (result) => result,
};

/** The keys that a step's recorded result adds to the state. */
export const producedBy = ({ kind }: WorkingStep, result: JsonObject): JsonObject =>
  PRODUCED[kind](result) as JsonObject;

function complete(run: Run, step: Step, result: JsonObject): void {
  run.after = step.name;
  run.historyLength++;
  if (step.kind === 'end') run.phase = { kind: 'done' };
  else if (step.kind === 'router') arrive(run, result.to as string, {});
  else arrive(run, step.inputs_to, producedBy(step, result));
}

/** The run that a whole log describes. */
export function fold(procedure: Procedure, identity: RunIdentity, log: readonly Entry[]): Run {
  const [first] = log;
  if (first?.type !== 'start') throw new Error(`The log of run ${identity.id} does not open with its start`);
  const run = blankRun(identity, first.actor, first.at, first.hash);
  for (const entry of log) applyEntry(procedure, run, entry);
  return run;
}

/** What a step sees of the state: the keys that it declares, and no others. */
export function inputsFor(step: Step, { state }: Run): JsonObject {
  const inputs: JsonObject = {};
  for (const { name } of step.kind === 'router' ? [{ name: step.branch_on }] : step.inputs) {
    const value = state.get(name);
    if (value === undefined) throw new Error(`Step ${step.name} reads ${name}, which the validator let go unproduced`);
    inputs[name] = value;
  }
  return inputs;
}

export const getLease = ({ phase }: Run): Lease | undefined => ('lease' in phase ? phase.lease : undefined);

export const isOver = ({ phase }: Run): boolean =>
  phase.kind === 'done' || phase.kind === 'cancelled' || (phase.kind === 'failed' && !phase.failure.resumable);

export function awaitedBy(procedure: Procedure, { phase, step }: Run): Awaited | null {
  if (phase.kind === 'review') return 'review';
  if (phase.kind === 'claimed') return 'script';
  if (phase.kind !== 'open') return null;
  if (procedure.approvals.has(step)) return 'approval';
  const { kind } = procedure.step(step) as WorkingStep;
  return kind === 'execution' ? 'claim' : kind;
}

export function getStatus(procedure: Procedure, run: Run): RunStatus {
  const { kind } = run.phase;
  if (kind === 'done' || kind === 'cancelled' || kind === 'failed') return kind;
  const awaited = awaitedBy(procedure, run);
  return awaited === 'claim' || awaited === 'script' ? 'running' : 'paused';
}
