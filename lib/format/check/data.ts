import type { Finding } from '../issues.ts';
import type { Field, Step } from '../schema.ts';
import { entriesOfKind, getInputs, getOutputs, getQuestions, getReads } from '../steps.ts';
import type { ValueType } from '../values.ts';
import { hintsFrom, quote } from '../wording.ts';
import { buildEdges, type Edges } from './graph.ts';

interface Producer {
  type: ValueType;
  /** Absent for a start input. */
  index?: number;
  label: string;
}

/** `soundGraph` says whether paths can be followed; without that, only declarations are checked. */
export function checkData(steps: readonly Step[], soundGraph: boolean): Finding[] {
  const { producers, findings } = findProducers(steps);
  const declarations = [...steps.flatMap(checkDeclarations), ...checkTaskOutputs(steps), ...findings];
  // A key that was meant to be produced and is not would be reported again at every reader.
  return soundGraph && declarations.length === 0 ? checkReads(steps, producers) : declarations;
}

function repeats(fields: readonly Field[]): [number, Field][] {
  const seen = new Set<string>();
  return [...fields.entries()].filter(([, { name }]) => seen.size === seen.add(name).size);
}

function checkDeclarations(step: Step, index: number): Finding[] {
  const twice = (kind: Finding['kind'], list: string, fields: readonly Field[]): Finding[] =>
    repeats(fields).map(([order, { name }]) => ({
      kind,
      at: ['steps', index, list, order, 'name'],
      message: `Step ${quote(step.name)} lists ${quote(name)} twice in its ${list}.`,
    }));
  return [
    ...twice('duplicate_output_name', 'outputs', getOutputs(step)),
    ...twice('duplicate_input_name', 'inputs', getInputs(step)),
  ];
}

const checkTaskOutputs = (steps: readonly Step[]): Finding[] =>
  entriesOfKind(steps, 'client_task')
    .filter(([, { outputs }]) => outputs.length === 0)
    .map(([index, { name }]) => ({
      kind: 'missing_outputs',
      at: ['steps', index],
      message: `The task ${quote(name)} needs "outputs": at least one key that the client answers with.`,
    }));

function findProducers(steps: readonly Step[]): { producers: Map<string, Producer>; findings: Finding[] } {
  const startInputs = steps.slice(0, 1).flatMap(getInputs);
  const producers = new Map<string, Producer>(
    startInputs.map(({ name, type }) => [name, { type, label: 'the start input' }]),
  );
  const findings: Finding[] = [];
  for (const [index, step] of steps.entries()) {
    for (const [order, { name, type }] of getOutputs(step).entries()) {
      const earlier = producers.get(name);
      if (!earlier) producers.set(name, { type, index, label: `step ${quote(step.name)}` });
      else if (earlier.index !== index) {
        findings.push({
          kind: 'duplicate_producer',
          at: ['steps', index, ...(getQuestions(step) ? ['questions', name] : ['outputs', order])],
          location: ['steps', index],
          message: `Step ${quote(step.name)} produces ${quote(name)}, which already comes from ${earlier.label}. A key has one producer: rename one of them.`,
        });
      }
    }
  }
  return { producers, findings };
}

/** For each step, a bit for every step that all paths from the start pass before they reach it. */
function alwaysBefore(edges: Edges): bigint[] {
  const before: bigint[] = [0n];
  const pending = new Set([0]);
  for (const index of pending) {
    pending.delete(index);
    const passed = (before[index] ?? 0n) | (1n << BigInt(index));
    for (const next of edges[index] ?? []) {
      const narrowed = (before[next] ?? passed) & passed;
      if (narrowed !== before[next]) pending.add(next);
      before[next] = narrowed;
    }
  }
  return before;
}

function checkReads(steps: readonly Step[], producers: ReadonlyMap<string, Producer>): Finding[] {
  const before = alwaysBefore(buildEdges(steps));
  const reported = new Set<string>();
  const hint = hintsFrom(producers.keys());
  const findings: Finding[] = [];

  for (const [index, step] of steps.entries()) {
    for (const { name, type, at } of getReads(step)) {
      if (reported.has(name)) continue;
      const producer = producers.get(name);
      const reads = `Step ${quote(step.name)} reads ${quote(name)}`;
      const report = (finding: Finding): void => {
        reported.add(name);
        findings.push(finding);
      };
      const unproduced = (message: string): void =>
        report({ kind: 'unproduced_input', at: ['steps', index, ...at], location: ['steps', index], message });

      if (!producer) {
        unproduced(`${reads}, which is no start input and which no step produces.${hint(name)}`);
      } else if (producer.index !== undefined && !(((before[index] ?? 0n) >> BigInt(producer.index)) & 1n)) {
        unproduced(`${reads}, but a run can get here without passing ${producer.label}, which produces it.`);
      } else if (type && type !== producer.type) {
        const message = `${reads} as ${type}, but it comes from ${producer.label} as ${producer.type}.`;
        report({ kind: 'type_mismatch', at: ['steps', index, ...at, 'type'], message });
      }
    }
  }
  return findings;
}
