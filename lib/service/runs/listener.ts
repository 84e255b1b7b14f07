export interface ServerEvent {
  /** `catalog` says that the catalog, or access, has changed. */
  event: 'run' | 'catalog' | 'ping';
  /** JSON, which is written once for all listeners. */
  data: string;
}

const MOST_UNREAD = 2_000;

/** The events that one client has yet to read. One that falls too far behind is ended, and costs nothing more. */
export class Listener implements AsyncIterable<ServerEvent[]> {
  readonly #onEnd: () => void;
  readonly #ended = new AbortController();
  #unread: ServerEvent[] = [];
  #wake = (): void => {};

  constructor(onEnd: () => void) {
    this.#onEnd = onEnd;
  }

  send(events: readonly ServerEvent[]): void {
    if (this.#unread.push(...events) > MOST_UNREAD) this.end();
    this.#wake();
  }

  endOn(signal: AbortSignal): void {
    if (signal.aborted) this.end();
    else signal.addEventListener('abort', () => this.end(), { signal: this.#ended.signal });
  }

  end(): void {
    this.#ended.abort();
    this.#unread = [];
    this.#onEnd();
    this.#wake();
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<ServerEvent[]> {
    try {
      while (!this.#ended.signal.aborted) {
        if (this.#unread.length > 0) yield this.#unread.splice(0);
        else
          await new Promise<void>((resolve) => {
            this.#wake = resolve;
          });
      }
    } finally {
      this.end();
    }
  }
}
