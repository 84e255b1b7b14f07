import { setImmediate as nextTurn } from 'node:timers/promises';

/** Keeps a batch's model busy: it has `most` calls at once, and the next is made before the last is recorded. */
export class Turns {
  readonly #waiting: (() => void)[] = [];
  #free: number;
  #lastToGiveWay: Promise<void> = Promise.resolve();

  constructor(most: number) {
    this.#free = most;
  }

  /** Calls go in the order that they came. */
  async take<Result>(call: () => Promise<Result>): Promise<Result> {
    if (this.#free > 0) this.#free--;
    else await new Promise<void>((resolve) => this.#waiting.push(resolve));
    try {
      return await call();
    } finally {
      const next = this.#waiting.shift();
      if (next) next();
      else this.#free++;
      await this.giveWay();
    }
  }

  /** Lets one caller go on in each turn of the event loop, so that the model's replies are read between them. */
  giveWay(): Promise<void> {
    this.#lastToGiveWay = this.#lastToGiveWay.then(() => nextTurn());
    return this.#lastToGiveWay;
  }
}
