import type { Finding } from '../issues.ts';
import type { Step, StepOf } from '../schema.ts';
import { answersTo } from '../steps/decision.ts';
import { branchFor, canonicalBranch } from '../steps/router.ts';
import { completedBy, entriesOfKind, getExits, getSuccessors, keyTypes } from '../steps.ts';
import { hintsFrom, quote, quoteAll } from '../wording.ts';

/** Steps by index: for each, the indexes of the steps that can follow it. */
export type Edges = readonly (readonly number[])[];

export function buildEdges(steps: readonly Step[]): Edges {
  const indexes = new Map(steps.map(({ name }, index) => [name, index]));
  return steps.map((step) => getSuccessors(step).flatMap((name) => indexes.get(name) ?? []));
}

export function reversed(edges: Edges): Edges {
  const sources = edges.map((): number[] => []);
  for (const [from, targets] of edges.entries()) for (const to of targets) sources[to]?.push(from);
  return sources;
}

/** Adds to `found`, and does not go on through what was already there. */
function reachable(edges: Edges, from: readonly number[], found = new Set<number>()): Set<number> {
  const pending = [...from];
  for (const index of pending) {
    if (found.has(index)) continue;
    found.add(index);
    for (const next of edges[index] ?? []) pending.push(next);
  }
  return found;
}

/** Paths are followed only once every name leads somewhere, so that one slip is one issue. */
export function checkGraph(steps: readonly Step[]): Finding[] {
  const duplicates = duplicateNames(steps);
  if (duplicates.length > 0) return duplicates;
  const ends = checkEnds(steps);
  const findings = ends[0]?.kind === 'missing_end_step' ? ends : [...ends, ...unknownReferences(steps)];
  return findings.length > 0 ? findings : checkPaths(steps);
}

function duplicateNames(steps: readonly Step[]): Finding[] {
  const seen = new Set<string>();
  return steps.flatMap(({ name }, index): Finding[] => {
    const repeated = seen.has(name);
    seen.add(name);
    const message = `Two steps are named ${quote(name)}. Rename one.`;
    return repeated ? [{ kind: 'duplicate_step_name', at: ['steps', index, 'name'], message }] : [];
  });
}

function checkEnds(steps: readonly Step[]): Finding[] {
  const findings: Finding[] = [];
  const ends = entriesOfKind(steps, 'end');
  if (ends.length === 0) {
    const message = 'No step has kind "end". Add one, whose inputs are the result.';
    findings.push({ kind: 'missing_end_step', at: ['steps'], message });
  }
  if (ends[1]) {
    const message = `There can be one end step, and here are ${quoteAll(ends.map(([, { name }]) => name))}. Lead every path to one.`;
    findings.push({ kind: 'multiple_end_steps', at: ['steps', ends[1][0]], location: ['steps'], message });
  }
  const [start] = steps;
  if (start && completedBy(start) === 'engine') {
    const message = `A run starts at the first step, so its kind cannot be "${start.kind}". Put a decision, execution or client_task first.`;
    findings.push({ kind: 'invalid_start_step', at: ['steps', 0, 'kind'], message });
  }
  return findings;
}

function unknownReferences(steps: readonly Step[]): Finding[] {
  const names = new Set(steps.map(({ name }) => name));
  const reported = new Set<string>();
  const hint = hintsFrom(names);
  return steps.flatMap((step, index) =>
    getExits(step).flatMap(({ to: target, at }): Finding[] => {
      if (names.has(target) || reported.has(target)) return [];
      reported.add(target);
      const message = `Step ${quote(step.name)} leads to ${quote(target)}, and no step has that name.${hint(target)}`;
      return [
        { kind: 'unknown_step_reference', at: ['steps', index, ...at], location: ['steps', index, at[0]], message },
      ];
    }),
  );
}

function checkPaths(steps: readonly Step[]): Finding[] {
  const edges = buildEdges(steps);
  const sources = reversed(edges);
  const fromStart = reachable(edges, [0]);
  const toEnd = reachable(
    sources,
    entriesOfKind(steps, 'end').map(([index]) => index),
  );
  const name = (index: number): string => quote(steps[index]?.name ?? '');

  const traps = roots(
    sources,
    [...fromStart].filter((index) => !toEnd.has(index)),
  );
  // A trap also cuts off whatever it should have led to.
  if (traps.length > 0) {
    return traps.map((index) => ({
      kind: 'no_path_to_end',
      at: ['steps', index],
      message: `Step ${name(index)} is in a loop with no way out to the end step. Give the loop a router with a branch that leaves it.`,
    }));
  }
  return roots(
    edges,
    [...steps.keys()].filter((index) => !fromStart.has(index)),
  ).map((index) => ({
    kind: 'unreachable_step',
    at: ['steps', index],
    message: `No path from the start leads to step ${name(index)}. Point a step or a branch at it, or remove it.`,
  }));
}

/** The fewest of `group` from which all of it can be reached: where the mistakes are, without their consequences. */
function roots(edges: Edges, group: readonly number[]): number[] {
  const sweep = (order: readonly number[]): number[] => {
    const covered = new Set<number>();
    return order.filter((index) => !covered.has(index) && reachable(edges, [index], covered));
  };
  // Of those that one sweep keeps, a later may still lead to an earlier; sweeping back drops the earlier.
  return sweep(sweep(group).reverse()).reverse();
}

export function checkBranches(steps: readonly Step[]): Finding[] {
  const types = keyTypes(steps);
  const asked = new Map(
    entriesOfKind(steps, 'decision').flatMap(([, { questions, inputs_to }]) =>
      Object.entries(questions).map(([name, question]) => [`${inputs_to} ${name}`, question] as const),
    ),
  );

  const check = (router: StepOf<'router'>, index: number): Finding[] => {
    const question = asked.get(`${router.name} ${router.branch_on}`);
    const answers = question && answersTo(question).map(branchFor);
    const hint = hintsFrom(answers ?? []);
    const seen = new Set<string>();
    return Object.keys(router.branches).flatMap((key): Finding[] => {
      const value = canonicalBranch(key, types.get(router.branch_on));
      const at = ['steps', index, 'branches', key];
      if (seen.has(value)) {
        return [
          {
            kind: 'duplicate_branch_value',
            at,
            message: `Router ${quote(router.name)} has two branches for ${value}.`,
          },
        ];
      }
      seen.add(value);
      if (!answers || answers.includes(value)) return [];
      const message = `The question ${quote(router.branch_on)} is never answered ${quote(key)}: its answers are ${quoteAll(answers)}.${hint(key)}`;
      return [{ kind: 'unknown_branch_value', at, message }];
    });
  };
  return entriesOfKind(steps, 'router').flatMap(([index, router]) => check(router, index));
}
