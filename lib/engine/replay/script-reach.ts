import { fileStem } from '../../format/files.ts';
import { SKILL_MD } from '../../format/issues.ts';
import { decodeUtf8 } from '../../format/read/text.ts';
import type { StepOf } from '../../format/schema.ts';
import { getResources } from '../../format/steps.ts';
import type { Edition } from './meaning.ts';

/** What is there to be read by people, or by `aip test`. A script is taken to read it only if its code names it. */
const isProse = (path: string): boolean => /^(source|references|tests)\/|^[^/]*\.md$/.test(path);

/** Whether a file's text is searched for the names of other files. */
export const isCode = (path: string): boolean => !isProse(path) && !path.startsWith('assets/');

const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);
const wordsIn = (text: string): string[] => text.match(/[\p{L}\p{N}_.-]+/gu) ?? [];

/**
 * The files that a script may read, and the words of its code. A file that no step lists may be found without being
 * named, as a package.json is, so it counts. Python imports a module by its stem alone.
 */
export function scriptReach(
  { procedure, manifest, code }: Edition,
  step: StepOf<'execution'>,
): { paths: Set<string>; words: Set<string> } {
  const listed = new Set(procedure.definition.steps.flatMap(getResources).map(({ path }) => path));
  const bytesAt = new Map(code.map(({ path, bytes }) => [path, bytes]));
  const files = manifest.map(({ path }) => path).filter((path) => path !== SKILL_MD);
  const paths = new Set([step.script, ...files.filter((path) => !listed.has(path) && !isProse(path))]);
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
