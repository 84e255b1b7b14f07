import type { ProcedureInfo } from '@/lib/protocol/catalog/catalog.ts';
import { connectionId, findConnections } from '../graph/layout.ts';
import type { Marks } from '../graph/marks.ts';
import { type StepView, stepNamed, stepViews } from '../procedure/steps.ts';
import type { Tone } from '../ui/tone.ts';
import { type ChangeKind, changeKind, type Diff } from './diff.ts';

export const CHANGE_TONES: Record<ChangeKind, Tone> = { added: 'ok', removed: 'bad', changed: 'warn' };
const SIGNS: Record<ChangeKind, string> = { added: '+', removed: '−', changed: '±' };

/** One graph that holds both revisions, so that what was removed shows where it stood. */
export function diffGraph(
  before: ProcedureInfo,
  after: ProcedureInfo,
  diff: Diff,
): { steps: StepView[]; marks: Marks } {
  const merged = stepViews(after).map((step) => {
    const lost = stepNamed(before, step.name)?.exits.filter((old) => !step.exits.some(({ to }) => to === old.to));
    return { ...step, exits: [...step.exits, ...(lost ?? [])] };
  });
  const changes = new Map(diff.steps.map(({ step, kind }) => [step.name, kind]));
  const labelsIn = (info: ProcedureInfo): Map<string, string> =>
    new Map(findConnections(stepViews(info)).map((each) => [connectionId(each), JSON.stringify(each.when.toSorted())]));
  const [labelsBefore, labelsAfter] = [labelsIn(before), labelsIn(after)];
  return {
    steps: [...merged, ...stepViews(before).filter(({ name }) => changes.get(name) === 'removed')],
    marks: {
      step(name) {
        const kind = changes.get(name);
        return kind && { tone: CHANGE_TONES[kind], note: kind, faded: kind === 'removed' };
      },
      route(connection) {
        const [was, now] = [labelsBefore, labelsAfter].map((labels) => labels.get(connectionId(connection)));
        if (was === now) return undefined;
        const kind = changeKind({ was, now });
        return { tone: CHANGE_TONES[kind], note: SIGNS[kind], faded: kind === 'removed' };
      },
    },
  };
}
