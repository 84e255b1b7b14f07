import { Refusal } from '../engine/refusal.ts';

/** The store as a whole cannot be reached or written to, through no fault of the call. */
export class StoreUnavailable extends Refusal {
  constructor(message: string, cause?: unknown) {
    super('unavailable', message);
    this.cause = cause;
  }
}
