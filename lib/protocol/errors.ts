import type { Refusal, RefusalKind } from '../engine/refusal.ts';
import type { JsonObject } from '../format/values.ts';

export const STATUS_OF = {
  missing_token: 401,
  invalid_token: 401,
  forbidden: 403,
  not_found: 404,
  stale_run: 409,
  lease_held: 409,
  conflict: 409,
  server: 409,
  limit_exceeded: 413,
  invalid_request: 422,
  invalid_skill: 422,
  invalid_input: 422,
  invalid_output: 422,
  invalid_query: 422,
  query_failed: 422,
  too_many_attempts: 429,
  internal: 500,
  not_supported: 501,
  unavailable: 503,
} as const satisfies Record<RefusalKind, number>;

export interface ErrorBody {
  error: { kind: RefusalKind; message: string } & JsonObject;
}

export const errorBody = ({ kind, message, detail }: Refusal): ErrorBody => ({ error: { kind, message, ...detail } });
