import type { RunHost } from '../runs/host.ts';

const RENEW_EVERY_MS = 2_000;

/** Renews the lease that was granted at `version`, until it is told to stop. */
export class Lease {
  /** Aborts when the work must stop: the lease is gone, or the client was interrupted. */
  readonly signal: AbortSignal;
  readonly #ended = new AbortController();
  readonly #timer: NodeJS.Timeout;

  constructor(host: RunHost, version: number, interrupt?: AbortSignal) {
    this.signal = interrupt ? AbortSignal.any([interrupt, this.#ended.signal]) : this.#ended.signal;
    // On a timer, so that one call that hangs does not hold up the next.
    this.#timer = setInterval(() => this.#renew(host, version), RENEW_EVERY_MS);
  }

  async #renew(host: RunHost, version: number): Promise<void> {
    const status = await host.renew(version).catch(() => 'held');
    if (status === 'cancelled' || status === 'lost') this.#ended.abort();
  }

  stopRenewing(): void {
    clearInterval(this.#timer);
  }
}
