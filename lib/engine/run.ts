import type { Step } from '../format/schema.ts';
import { getReadKeys } from '../format/steps.ts';
import type { Json, JsonObject } from '../format/values.ts';
import type { RunIdentity } from './log/chain.ts';
import type { Actor, Failure, Parent, Payload } from './log/events.ts';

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
  /** The version at which its step or phase last changed. A command that names an earlier one is stale. */
  phaseVersion: number;
  head: string;
  /** Of its log's stored payloads, and so at least that of its state. */
  logLength: number;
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
  phaseVersion: 0,
  head,
  logLength: 0,
  state: new Map(),
  step: '',
  arrivedAt: 0,
  after: null,
  historyLength: 0,
  phase: { kind: 'open' },
});

export const copyRun = (run: Run): Run => ({ ...run, state: new Map(run.state) });

/** What a step sees of the state: the keys that it declares, and no others. */
export function inputsFor(step: Step, { state }: Pick<Run, 'state'>): JsonObject {
  const inputs: JsonObject = {};
  for (const name of getReadKeys(step)) {
    const value = state.get(name);
    if (value === undefined) throw new Error(`Step ${step.name} reads ${name}, which the validator let go unproduced`);
    inputs[name] = value;
  }
  return inputs;
}

export const getLease = ({ phase }: Run): Lease | undefined => ('lease' in phase ? phase.lease : undefined);

export const isOver = ({ phase }: Run): boolean =>
  phase.kind === 'done' || phase.kind === 'cancelled' || (phase.kind === 'failed' && !phase.failure.resumable);

/** The one place that says which runs are `running`, and which `paused`. */
export const statusWhileAwaiting = (awaited: Awaited): RunStatus =>
  awaited === 'claim' || awaited === 'script' ? 'running' : 'paused';
