import type { JsonObject } from '../format/values.ts';

export type RefusalKind =
  | 'missing_token'
  | 'invalid_token'
  | 'forbidden'
  | 'not_found'
  | 'stale_run'
  | 'lease_held'
  | 'conflict'
  /** The protocol's kind for a call to a run that is over. */
  | 'server'
  | 'limit_exceeded'
  | 'invalid_request'
  | 'invalid_skill'
  | 'invalid_input'
  | 'invalid_output'
  | 'invalid_query'
  | 'query_failed'
  | 'too_many_attempts'
  | 'not_supported'
  | 'unavailable'
  | 'internal';

/** A call that was not carried out. Nothing has changed, and the message says why. */
export class Refusal extends Error {
  override readonly name = 'Refusal';
  readonly kind: RefusalKind;
  readonly detail: JsonObject;

  constructor(kind: RefusalKind, message: string, detail: JsonObject = {}) {
    super(message);
    this.kind = kind;
    this.detail = detail;
  }
}
