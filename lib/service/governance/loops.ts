import { buildEdges, reversed } from '../../format/check/graph.ts';
import type { Step } from '../../format/schema.ts';

export interface Loop {
  /** Where each turn begins. */
  head: Step;
  /** In the procedure's order. */
  steps: Step[];
  /** The steps whose edge to the head begins another turn. */
  tails: Step[];
}

/** A loop for each step that an edge leads back to, on a walk from the start. */
export function findLoops(steps: readonly Step[]): Loop[] {
  const edges = buildEdges(steps);
  const sources = reversed(edges);
  const [seen, walking] = [new Set<number>(), new Set<number>()];
  const tailsOf = new Map<number, Set<number>>();
  const descendantsOf = new Map<number, [number, number]>();

  const order: number[] = [];
  const walk = (index: number): void => {
    const first = order.push(index) - 1;
    seen.add(index);
    walking.add(index);
    for (const next of edges[index] ?? []) {
      if (walking.has(next)) tailsOf.set(next, (tailsOf.get(next) ?? new Set<number>()).add(index));
      else if (!seen.has(next)) walk(next);
    }
    walking.delete(index);
    descendantsOf.set(index, [first, order.length]);
  };
  walk(0);

  const pick = (indexes: Iterable<number>): Step[] =>
    [...indexes].sort((a, b) => a - b).map((index) => steps[index] as Step);
  return [...tailsOf]
    .sort(([a], [b]) => a - b)
    .map(([head, tails]) => {
      // A loop can have a second way in, from steps that are no part of it.
      const below = new Set(order.slice(...(descendantsOf.get(head) as [number, number])));
      const members = new Set([head, ...tails]);
      for (const index of members) {
        if (index !== head) for (const source of sources[index] ?? []) if (below.has(source)) members.add(source);
      }
      return { head: steps[head] as Step, steps: pick(members), tails: pick(tails) };
    });
}
