import type { Procedure } from '../format/procedure.ts';
import { isObject } from '../format/values.ts';
import { quote } from '../format/wording.ts';
import type { Actor, Inherited } from './log/events.ts';
import type { Approval, PauseOf } from './outcome-schema.ts';
import { Refusal } from './refusal.ts';
import type { Run } from './run.ts';
import type { Visit } from './steps/behaviour.ts';

/** Who is looking at a run. In a folder there is only ever one person. */
export type Viewer = { actor: Actor; reviews: boolean } | 'alone';

/** A fork repeats its parent's request, so the parent's requesters stay requesters. */
export const getRequesterIds = ({ starter, parent }: Pick<Run, 'starter' | 'parent'>): string[] => [
  ...new Set([starter.id, ...(parent?.requesters ?? [])]),
];

function whyBarred(viewer: Viewer, run: Run): string | undefined {
  if (viewer === 'alone') return 'a run of a folder has none. Publish the procedure, and run it by name';
  const { actor, reviews } = viewer;
  if (actor.id === run.starter.id) return `${actor.name} started this run`;
  if (getRequesterIds(run).includes(actor.id)) return `${actor.name} started a run that this one is a fork of`;
  if (actor.kind !== 'user') return `${actor.name} is a service`;
  return reviews ? undefined : `${actor.name} lacks the "review" scope`;
}

const needs = (run: Run): string => `Step ${quote(run.step)} needs approval by a second person`;

function approvalFor(viewer: Viewer | undefined, run: Run): Approval {
  const why = viewer && whyBarred(viewer, run);
  const requested_by = run.starter;
  if (viewer === 'alone') return { requested_by, from: 'nobody', message: `${needs(run)}, and ${why}.` };
  if (viewer && !why) {
    const repeats = run.parent
      ? ` This is a fork of run ${run.parent.run_id}, so the same request may already have been answered and acted on. Look there first.`
      : '';
    return { requested_by, from: 'you', message: `${needs(run)}. The answer must be your own.${repeats}` };
  }
  const message = `${needs(run)}${why ? `, and ${why}` : ''}. Do not answer it: \`aip resume ${run.id} --wait\` goes on once a reviewer has.`;
  return { requested_by, from: 'another', message };
}

/** Who may answer a pause, where that is not everyone who may act on the run. */
export function pauseControls(
  { procedure, run }: Visit,
  viewer: Viewer | undefined,
): Pick<PauseOf<'decision'>, 'approval' | 'executor'> | undefined {
  if (procedure.approvals.has(run.step)) return { approval: approvalFor(viewer, run) };
  return procedure.forWorkers && run.delegated ? { executor: 'worker' } : undefined;
}

/** Why this answer to an approval does not count, if so. */
export function approvalFault(viewer: Viewer, run: Run, attribution: unknown): string | undefined {
  const claimsModel = isObject(attribution) && (attribution.resolver !== 'manual' || attribution.reviewed);
  const why = whyBarred(viewer, run) ?? (claimsModel && 'no model may answer it, reviewed or not');
  return why ? `${needs(run)}, and ${why}.` : undefined;
}

export function assertApprover(viewer: Viewer, run: Run, attribution: unknown): void {
  const fault = approvalFault(viewer, run, attribution);
  if (fault) throw new Refusal('forbidden', fault, { location: run.step });
}

export function assertNoneInherited({ approvals }: Procedure, inherited: readonly Inherited[]): void {
  const spent = inherited.find(({ step }) => approvals.has(step))?.step;
  if (spent === undefined) return;
  const message = `The approval at ${quote(spent)} is spent, so no fork can start after it. Fork at its first visit or earlier, and it is asked for again.`;
  throw new Refusal('forbidden', message, { location: spent });
}
