import type { Json } from '../format/values.ts';
import type { Inherited, Parent } from './log/events.ts';

interface TakesLease {
  /** False where the caller cannot run scripts, and so must not be handed a lease. */
  claim?: boolean;
}

export interface Start extends TakesLease {
  input: Json;
  delegate?: boolean;
  /** These two make a fork: see `planFork`. */
  parent?: Parent;
  inherited?: readonly Inherited[];
}

/** With no `answer`, this retries a failed step. */
export interface Answer extends TakesLease {
  type: 'answer';
  version: number;
  step?: string;
  answer?: Json;
  attribution?: unknown;
  /** Goes on the record of an approval. */
  comment?: string;
}

export interface Claim {
  type: 'claim';
  version?: number;
  worker?: string;
  host?: string;
}

/** The engine has no clock, so its host says when the lease granted at `version` has run out. */
export interface Lapse {
  type: 'lapse';
  version: number;
}

export interface Cancel {
  type: 'cancel';
  version?: number;
  reason?: string;
}

export type Command = Answer | Claim | Lapse | Cancel;
