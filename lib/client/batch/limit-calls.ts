import type { Models } from '../runs/models.ts';

/** The same models, with at most `most` calls at once. The others wait, in the order that they came. */
export function limitCalls(models: Models, most: number): Models {
  const waiting: (() => void)[] = [];
  let free = most;

  async function inTurn<Result>(call: () => Promise<Result>): Promise<Result> {
    if (free > 0) free--;
    else await new Promise<void>((resolve) => waiting.push(resolve));
    try {
      return await call();
    } finally {
      const next = waiting.shift();
      if (next) next();
      else free++;
    }
  }

  return {
    decides: models.decides,
    keyVariables: (agent) => models.keyVariables(agent),
    decide: (...args) => inTurn(() => models.decide(...args)),
    perform: (...args) => inTurn(() => models.perform(...args)),
  };
}
