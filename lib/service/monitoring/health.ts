import { setTimeout as sleep } from 'node:timers/promises';
import type { Store } from '../../store/store.ts';
import { StoreUnavailable } from '../../store/unavailable.ts';

/** The part of a logger that is needed here. */
export interface FaultLog {
  info(message: string): void;
  error(detail: object, message: string): void;
}

/** A load balancer's probe gives up sooner than a call does. */
const CHECK_MS = 2_000;
const LOG_EVERY_MS = 30_000;
/** Enough to need new room on the disk. */
const PROBE_LENGTH = 256 * 1024;

/** Whether the store works. A full disk still serves reads, so once a call has failed, only a write shows that it is over. */
export class Health {
  readonly #store: Store;
  readonly #log: FaultLog;
  #outage: { loggedAt: number } | undefined;
  #checking: Promise<boolean> | undefined;

  constructor(store: Store, log: FaultLog) {
    this.#store = store;
    this.#log = log;
  }

  /** For an error that no caller is told of. */
  report(error: unknown, doing: string): void {
    if (error instanceof StoreUnavailable) this.noteOutage(error);
    else this.#log.error({ err: error }, `${doing} failed`);
  }

  noteOutage({ message }: StoreUnavailable): void {
    if (this.#outage && performance.now() - this.#outage.loggedAt < LOG_EVERY_MS) return;
    this.#outage = { loggedAt: performance.now() };
    this.#log.error({}, message);
  }

  isHealthy(): Promise<boolean> {
    this.#checking ??= this.#check().finally(() => {
      this.#checking = undefined;
    });
    return Promise.race([this.#checking, sleep(CHECK_MS, false, { ref: false })]);
  }

  async #check(): Promise<boolean> {
    try {
      await this.#store.epoch();
      if (!this.#outage) return true;
      await this.#store.putSetting('probe', 'x'.repeat(PROBE_LENGTH));
      await this.#store.putSetting('probe', null);
      this.#outage = undefined;
      this.#log.info('The store is available again.');
      return true;
    } catch (error) {
      this.report(error, 'Checking the store');
      return false;
    }
  }
}
