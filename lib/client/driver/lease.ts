import { isTemporary } from '../errors.ts';
import type { RunHost } from '../runs/host.ts';

const RENEW_EVERY_MS = 2_000;

/** Renews the lease that was granted at `version`, until it is told to stop. */
export class Lease {
  /** Aborts when the work must stop: the lease is gone, its renewal was refused, or the client was interrupted. */
  readonly signal: AbortSignal;
  /** Why a renewal was refused, if one was: the token is revoked, say, or the run no longer exists. */
  refusal: Error | undefined;
  readonly #ended = new AbortController();
  readonly #timer: NodeJS.Timeout;

  constructor(host: RunHost, version: number, interrupt?: AbortSignal) {
    this.signal = interrupt ? AbortSignal.any([interrupt, this.#ended.signal]) : this.#ended.signal;
    // On a timer, so that one call that hangs does not hold up the next.
    this.#timer = setInterval(() => this.#renew(host, version), RENEW_EVERY_MS);
  }

  async #renew(host: RunHost, version: number): Promise<void> {
    try {
      const status = await host.renew(version);
      // After a lapse the work goes on: its result counts until someone retries.
      if (status === 'held' || status === 'lapsed') return;
    } catch (error) {
      if (isTemporary(error)) return;
      this.refusal ??= error as Error;
    }
    this.stopRenewing();
    this.#ended.abort();
  }

  stopRenewing(): void {
    clearInterval(this.#timer);
  }
}
