const PER_MILLISECOND = 1_000;

export const firstPositionAt = (time: string): number => Date.parse(time) * PER_MILLISECOND;

/** Gives each new run its place in the order of all runs. The store refuses one that another server has taken. */
export class Positions {
  #millisecond = '';
  #last = 0;

  next(startedAt: string): number {
    // Each millisecond opens at a random place, so that servers seldom meet.
    if (startedAt !== this.#millisecond)
      this.#last = firstPositionAt(startedAt) + Math.floor(Math.random() * (PER_MILLISECOND - 100));
    this.#millisecond = startedAt;
    return ++this.#last;
  }
}
