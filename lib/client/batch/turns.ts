export type InTurn = <Result>(work: () => Promise<Result>) => Promise<Result>;

/** Lets `most` pieces of work go at once, in the order that they came. */
export function turnsOf(most: number): InTurn {
  const waiting: (() => void)[] = [];
  let free = most;
  return async (work) => {
    if (free > 0) free--;
    else await new Promise<void>((resolve) => waiting.push(resolve));
    try {
      return await work();
    } finally {
      const next = waiting.shift();
      if (next) next();
      else free++;
    }
  };
}
