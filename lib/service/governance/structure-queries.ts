import type { Definition } from '../../format/procedure.ts';
import { entriesOfKind, getOutputs, getReadKeys } from '../../format/steps.ts';
import type { QueryName, RowOf } from '../../protocol/governance/governance.ts';
import { findLoops, type Loop } from './loops.ts';

type Findings<Name extends QueryName> = (definition: Definition) => Omit<RowOf<Name>, 'name' | 'revision'>[];

/** The branches that keep a run in the loop, at each router that could have let it out. */
function takenWhen({ steps }: Loop): string {
  const inside = new Set(steps.map(({ name }) => name));
  const conditions = entriesOfKind(steps, 'router').flatMap(([, step]) => {
    const staying = Object.entries(step.branches).filter(([, to]) => inside.has(to));
    if (staying.length === Object.keys(step.branches).length) return [];
    return [`${step.branch_on} = ${staying.map(([value]) => value).join(' or ')}`];
  });
  return conditions.join(', and ');
}

/** Those that read a procedure and no run. */
export const STRUCTURE_QUERIES: {
  [Name in 'missing-fields' | 'empty-results' | 'unused-data' | 'cycles']: Findings<Name>;
} = {
  'missing-fields'(definition) {
    const missing = (['do_not_use_when', 'anti_patterns'] as const).filter((field) => definition[field].length === 0);
    return missing.length > 0 ? [{ missing }] : [];
  },

  'empty-results'({ steps }) {
    const produced = new Set(steps.flatMap(getOutputs).map(({ name }) => name));
    const returns = entriesOfKind(steps, 'end').flatMap(([, step]) => getReadKeys(step));
    return returns.some((key) => produced.has(key)) ? [] : [{ returns }];
  },

  'unused-data'({ steps }) {
    const read = new Set(steps.flatMap(getReadKeys));
    return steps.flatMap((step) =>
      getOutputs(step)
        .filter(({ name }) => !read.has(name))
        .map(({ name, type }) => ({ step: step.name, kind: step.kind, data: name, type })),
    );
  },

  cycles: ({ steps }) =>
    findLoops(steps).map((loop) => ({
      step: loop.head.name,
      steps: loop.steps.map(({ name }) => name),
      taken_when: takenWhen(loop),
      rewrites: loop.steps.flatMap(getOutputs).map(({ name }) => name),
    })),
};
