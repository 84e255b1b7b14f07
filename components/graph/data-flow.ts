import type { StepView } from '../procedure/steps.ts';
import { connectionId, INPUT } from './layout.ts';

export interface DataFlow {
  from: string;
  to: string;
  keys: string[];
}

/** More than these hide the graph, and are shown only a step at a time. */
const MOST_FLOWS = 100;

/**
 * Which step hands which keys to which: all of them, or those to and from `selected`. The first step's inputs come from
 * the run's input.
 */
export function findDataFlows(steps: readonly StepView[], selected?: string): DataFlow[] {
  const makers = [{ name: INPUT, outputs: steps[0]?.inputs ?? [] }, ...steps];
  const producers = new Map<string, string[]>();
  for (const { name, outputs } of makers) {
    for (const output of outputs) producers.set(output.name, [...(producers.get(output.name) ?? []), name]);
  }
  const flows = new Map<string, DataFlow>();
  for (const { name: to, inputs, branch_on } of steps) {
    for (const key of branch_on ? [branch_on] : inputs.map(({ name }) => name)) {
      for (const from of producers.get(key)?.filter((producer) => producer !== to) ?? []) {
        if (selected && selected !== from && selected !== to) continue;
        if (!selected && flows.size > MOST_FLOWS) return [];
        const id = connectionId({ from, to });
        flows.set(id, { from, to, keys: [...(flows.get(id)?.keys ?? []), key] });
      }
    }
  }
  return [...flows.values()];
}
