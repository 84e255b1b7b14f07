import { stemOf } from '../../format/files.ts';
import { SKILL_MD } from '../../format/issues.ts';
import type { Procedure, WorkingStep } from '../../format/procedure.ts';
import type { ManifestEntry } from '../../format/revision.ts';
import type { Field, StepOf } from '../../format/schema.ts';
import { resourcesOf } from '../../format/steps.ts';
import { decodeUtf8 } from '../../format/text.ts';
import { quote } from '../../format/wording.ts';

/** A revision, with enough of its files to tell whether a step still means what it did. */
export interface Edition {
  procedure: Procedure;
  manifest: readonly ManifestEntry[];
  /** The files that `isCode` admits. */
  code: readonly { path: string; bytes: Uint8Array }[];
}

export const isCode = (path: string): boolean => path.startsWith('scripts/');

const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);
const typed = (fields: readonly Field[]): string[] => fields.map(({ name, type }) => `${name}: ${type}`).sort();

/**
 * The files that a script may read: all of scripts/ but the other steps' own scripts, and whatever file that
 * code names. Python imports a module by its stem alone.
 */
function filesBehind({ procedure, manifest, code }: Edition, step: StepOf<'execution'>): Set<string> {
  const others = new Set(procedure.definition.steps.map((each) => each.kind === 'execution' && each.script));
  const bytesAt = new Map(code.map(({ path, bytes }) => [path, bytes]));
  const paths = new Set([step.script, ...[...bytesAt.keys()].filter((path) => !others.has(path))]);
  const named = new Map<string, string[]>();
  for (const { path } of manifest.filter((file) => file.path !== SKILL_MD)) {
    for (const name of isCode(path) ? [baseName(path), stemOf(path)] : [baseName(path)])
      named.set(name, [...(named.get(name) ?? []), path]);
  }
  // The set grows as it is walked, so code that is named is read in its turn.
  for (const path of paths) {
    const text = [decodeUtf8(bytesAt.get(path) ?? new Uint8Array()), ...(step.command ?? [])].join(' ');
    for (const word of new Set(text.match(/[\p{L}\p{N}_.-]+/gu)))
      for (const found of [word, ...word.split('.')].flatMap((name) => named.get(name) ?? [])) paths.add(found);
  }
  return paths;
}

/** Everything that a step's result depends on, by the name that a person would give it. Thresholds are not among them. */
function meaningOf(edition: Edition, step: WorkingStep): Map<string, unknown> {
  const { procedure, manifest } = edition;
  const parts = new Map<string, unknown>([
    ['its kind', step.kind],
    ['its list of inputs', typed(step.inputs)],
  ]);
  if (step.kind === 'decision') {
    for (const [name, question] of Object.entries(step.questions)) parts.set(`question ${quote(name)}`, question);
    return parts.set('its use of the history', step.history);
  }
  const resources = resourcesOf(step);
  const paths = new Set(resources.map(({ path }) => path));
  if (step.kind === 'execution') for (const path of filesBehind(edition, step)) paths.add(path);
  parts.set('its list of outputs', typed(step.outputs)).set('its list of files', resources);
  for (const { path, sha256 } of manifest) if (paths.has(path)) parts.set(path, sha256);
  return step.kind === 'execution'
    ? parts.set('its command', step.command ?? null).set('"requires"', procedure.definition.requires)
    : parts.set('its task', procedure.renderTask(step, {}).text);
}

/** Why a result that the step gave in one revision says nothing of the other, if so. */
export function changeOfMeaning(before: Edition, after: Edition, name: string): string | undefined {
  const [was, now] = [before, after].map((edition) =>
    meaningOf(edition, edition.procedure.step(name) as WorkingStep),
  ) as [Map<string, unknown>, Map<string, unknown>];
  const part = [...was.keys(), ...now.keys()].find(
    (key) => JSON.stringify(was.get(key)) !== JSON.stringify(now.get(key)),
  );
  if (part === undefined) return undefined;
  return `${part} ${!was.has(part) ? 'is new' : now.has(part) ? 'has changed' : 'is gone'}`;
}

export const resultKeys = ({ end }: Procedure): string => `returns ${typed(end.inputs).join(', ') || 'nothing'}`;
