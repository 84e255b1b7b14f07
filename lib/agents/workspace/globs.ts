import path from 'node:path';
import picomatch from 'picomatch';
import { glob } from 'tinyglobby';
import { byText } from '../../format/read/text.ts';
import { kindOf } from '../target.ts';
import type { Workspace } from './workspace.ts';
import { DRAFT_SUFFIX } from './writes.ts';

const SKIPPED_FOLDERS = ['.aipack', '.git', 'target', 'node_modules', '.build', '__pycache__'];
const SKIPPED_FILES = ['.DS_Store', 'Thumbs.db', '*.swp', `*${DRAFT_SUFFIX}`, `*${DRAFT_SUFFIX}/**`];

/** To AIPACK these are ordinary characters, as in `app/(shop)/`. */
const literalParentheses = (pattern: string): string => pattern.replace(/(?<!\\)[()|]/g, '\\$&');
const withoutDot = (place: string): string => place.replace(/^(\.\/)+/, '');
const isExclusion = (pattern: string): boolean => pattern.startsWith('!');

/** Whether a path matches one of the globs, and none of those that start with `!`. */
export function globMatcher(globs: readonly string[]): (place: string) => boolean {
  const anyOf = (patterns: string[]) =>
    picomatch(patterns.map(withoutDot).filter(Boolean).map(literalParentheses), { dot: true });
  const included = anyOf(globs.filter((pattern) => !isExclusion(pattern)));
  const excluded = anyOf(globs.filter(isExclusion).map((pattern) => pattern.slice(1)));
  return (place) => included(withoutDot(place)) && !excluded(withoutDot(place));
}

/** The files under `dir`, relative to it. Build folders are skipped unless the pattern names them. */
export function filesUnder(dir: string, pattern = '**'): Promise<string[]> {
  const named = new Set(pattern.split(/[/{},]/));
  const folders = SKIPPED_FOLDERS.filter((folder) => !named.has(folder)).map((folder) => `${folder}/**/*`);
  const ignore = [...folders, ...SKIPPED_FILES].map((skipped) => `**/${skipped}`);
  return glob(literalParentheses(pattern), { cwd: dir, dot: true, expandDirectories: false, ignore });
}

async function matchesOf(workspace: Workspace, pattern: string, from: string): Promise<string[]> {
  const steps = pattern.split('/');
  const resolve = (length: number): string =>
    workspace.resolve(length === 0 ? '.' : `${steps.slice(0, length).join('/')}/`, from);
  // A step such as `[id]` is a name, where there is something of that name.
  const wild = steps.findIndex(
    (step, index) => /[*?]/.test(step) || (/[[{]/.test(step) && !kindOf(resolve(index + 1))),
  );
  if (wild < 0) return [resolve(steps.length)].filter((file) => kindOf(file) === 'file');
  const root = resolve(wild);
  return (await filesUnder(root, steps.slice(wild).join('/'))).map((file) => path.join(root, file));
}

/** Absolute paths, in the order of the last glob that each matches, and then by path. */
export async function findFiles(workspace: Workspace, globs: readonly string[], from: string): Promise<string[]> {
  const found = new Set<string>();
  for (const pattern of globs.filter((each) => !isExclusion(each))) {
    for (const file of (await matchesOf(workspace, pattern, from)).sort(byText)) {
      found.delete(file);
      found.add(file);
    }
  }
  const exclusions = globs.filter(isExclusion).map((pattern) => pattern.slice(1));
  if (exclusions.length === 0) return [...found];
  const isExcluded = globMatcher(exclusions);
  return [...found].filter((file) => !isExcluded(workspace.shownFrom(file, from)) && !isExcluded(file));
}
