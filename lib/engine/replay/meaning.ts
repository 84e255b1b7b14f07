import { fileStem } from '../../format/files.ts';
import { SKILL_MD } from '../../format/issues.ts';
import type { Procedure, WorkingStep } from '../../format/procedure.ts';
import { decodeUtf8 } from '../../format/read/text.ts';
import type { ManifestEntry } from '../../format/revision.ts';
import type { Field, StepOf } from '../../format/schema.ts';
import { getResources } from '../../format/steps.ts';
import { quote } from '../../format/wording.ts';
import { nodeFor } from '../nodes.ts';

/** A revision, with enough of its files to tell whether a step still means what it did. */
export interface Edition {
  procedure: Procedure;
  manifest: readonly ManifestEntry[];
  /** The files that `isCode` admits. */
  code: readonly { path: string; bytes: Uint8Array }[];
}

/** What is there to be read by people, or by `aip test`. A script is taken to read it only if its code names it. */
const isReading = (path: string): boolean => /^(source|references|tests)\/|^[^/]*\.md$/.test(path);

/** Whether a file's text is searched for the names of other files. */
export const isCode = (path: string): boolean => !isReading(path) && !path.startsWith('assets/');

const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);
const typed = (fields: readonly Field[]): string[] => fields.map(({ name, type }) => `${name}: ${type}`).sort();
const wordsIn = (text: string): string[] => text.match(/[\p{L}\p{N}_.-]+/gu) ?? [];

/**
 * The files that a script may read, and the words of its code. A file that no step lists may be found without being
 * named, as a package.json is, so it counts. Python imports a module by its stem alone.
 */
function reachOf({ procedure, manifest, code }: Edition, step: StepOf<'execution'>) {
  const listed = new Set(procedure.definition.steps.flatMap(getResources).map(({ path }) => path));
  const bytesAt = new Map(code.map(({ path, bytes }) => [path, bytes]));
  const files = manifest.map(({ path }) => path).filter((path) => path !== SKILL_MD);
  const paths = new Set([step.script, ...files.filter((path) => !listed.has(path) && !isReading(path))]);
  const named = new Map<string, string[]>();
  for (const path of files) {
    // A name with a space or a sign in it is known by its last word, which at worst counts a file too many.
    for (const name of bytesAt.has(path) ? [baseName(path), fileStem(path)] : [baseName(path)]) {
      const word = wordsIn(name).at(-1) ?? name;
      named.set(word, [...(named.get(word) ?? []), path]);
    }
  }
  const words = new Set<string>();
  // The set grows as it is walked, so code that is named is read in its turn.
  for (const path of paths) {
    const text = [decodeUtf8(bytesAt.get(path) ?? new Uint8Array()), ...(step.command ?? [])].join(' ');
    for (const word of new Set(wordsIn(text)))
      for (const name of [word, ...word.split('.')]) {
        words.add(name);
        for (const found of named.get(name) ?? []) paths.add(found);
      }
  }
  return { paths, words };
}

interface Meaning {
  /** By the name that a person would give each. Thresholds are not among them. */
  parts: Map<string, unknown>;
  paths: string[];
}

/** Everything that a step's result depends on. */
function meaningOf(edition: Edition, step: WorkingStep): Meaning {
  const { procedure } = edition;
  const parts = new Map<string, unknown>([
    ['its kind', step.kind],
    ['its list of inputs', typed(step.inputs)],
  ]);
  if (step.kind === 'decision') {
    for (const [name, question] of Object.entries(step.questions)) parts.set(`question ${quote(name)}`, question);
    return { parts: parts.set('its use of the history', step.history), paths: [] };
  }
  const resources = getResources(step);
  const paths = resources.map(({ path }) => path);
  parts.set('its list of outputs', typed(step.outputs)).set('its list of files', resources);
  if (step.kind === 'client_task') return { parts: parts.set('its task', procedure.renderTask(step, {}).text), paths };
  const reach = reachOf(edition, step);
  parts.set('its command', step.command ?? null).set('"requires"', procedure.definition.requires);
  if (reach.words.has('expects')) parts.set('the "expects" that it reads', nodeFor(procedure, step.inputs_to));
  return { parts, paths: [...paths, ...reach.paths] };
}

function firstChange(keys: readonly string[], was: Map<string, unknown>, now: Map<string, unknown>) {
  const key = keys.find((each) => JSON.stringify(was.get(each)) !== JSON.stringify(now.get(each)));
  return key && `${key} ${!was.has(key) ? 'is new' : now.has(key) ? 'has changed' : 'is gone'}`;
}

const hashesIn = ({ manifest }: Edition) => new Map(manifest.map(({ path, sha256 }) => [path, sha256]));

/** Why a result that the step gave in one revision says nothing of the other, if so. */
export function changeOfMeaning(before: Edition, after: Edition, name: string): string | undefined {
  const meaningIn = (edition: Edition): Meaning => meaningOf(edition, edition.procedure.step(name) as WorkingStep);
  const [was, now] = [meaningIn(before), meaningIn(after)];
  return (
    firstChange([...was.paths, ...now.paths], hashesIn(before), hashesIn(after)) ??
    firstChange([...was.parts.keys(), ...now.parts.keys()], was.parts, now.parts)
  );
}

export const resultKeys = ({ end }: Procedure): string => `returns ${typed(end.inputs).join(', ') || 'nothing'}`;
