import { posix } from 'node:path';
import * as z from 'zod';
import { byText } from '../../format/read/text.ts';
import { Results } from '../lua/vm.ts';
import { flag, list, settings, text, texts } from '../values.ts';
import { normalise, pathInfo } from '../workspace/file-info.ts';
import { globMatcher } from '../workspace/globs.ts';
import { type ApiModule, define } from './define.ts';

const place = text.transform(normalise);
const isRooted = (given: string): boolean => /^(\/|~(\/|$))/.test(given);
const filed = z.union([z.string(), z.looseObject({ path: z.string() })]);

export const exists = define({ path: text }, ({ path }, { workspace }) => workspace.kindAt(path) !== undefined);

function sortByGlobs(files: z.output<typeof filed>[], globs: string[], byLast: boolean, unmatched: number): unknown[] {
  const matchers = globs.map((pattern) => globMatcher([pattern]));
  return files
    .map((file) => {
      const name = typeof file === 'string' ? file : file.path;
      const rank = matchers[byLast ? 'findLastIndex' : 'findIndex']((matches) => matches(name));
      return { file, name, rank: rank < 0 ? unmatched : rank };
    })
    .sort((a, b) => a.rank - b.rank || byText(a.name, b.name))
    .map(({ file }) => file);
}

export const path: ApiModule = {
  exists,
  is_file: define({ path: text }, ({ path }, { workspace }) => workspace.kindAt(path) === 'file'),
  is_dir: define({ path: text }, ({ path }, { workspace }) => workspace.kindAt(path) === 'folder'),
  resolve: define({ path: text }, ({ path }, { workspace }) => normalise(workspace.resolve(path))),
  diff: define({ path: place, base: place }, ({ path, base }, { workspace }) => {
    if (isRooted(path) !== isRooted(base)) return isRooted(path) ? path : '';
    const whole = (given: string): string =>
      isRooted(given) ? workspace.resolve(given) : posix.resolve(workspace.dir, given);
    return posix.relative(normalise(whole(base)), normalise(whole(path)));
  }),
  parent: define({ path: place }, ({ path }) => (path === '/' || path === '' ? undefined : posix.parse(path).dir)),
  split: define({ path: place }, ({ path }) => new Results(posix.parse(path).dir, posix.parse(path).base)),
  parse: define({ path: place.nullish() }, ({ path }) => (typeof path === 'string' ? pathInfo(path) : undefined)),
  join: define({ base: place, rest: z.array(texts.nullish()) }, ({ base, rest }) => {
    const tail = normalise(rest.map((parts) => parts?.join('/') ?? '').join(''));
    if (rest.length === 0) return base;
    return tail.startsWith('/') || base === '' ? tail : normalise(`${base}/${tail}`);
  }),
  matches_glob: define({ path: place.nullish(), globs: texts }, ({ path, globs }) =>
    typeof path === 'string' ? globMatcher(globs)(path) : undefined,
  ),
  sort_by_globs: define(
    {
      files: list(filed),
      globs: texts,
      options: z.preprocess(
        (given) => (typeof given === 'boolean' ? { end_weighted: given } : given),
        settings({ end_weighted: flag, no_match_position: z.enum(['start', 'end']).nullish() }),
      ),
    },
    ({ files, globs, options }) =>
      sortByGlobs(
        files,
        globs,
        Boolean(options.end_weighted),
        options.no_match_position === 'start' ? -1 : globs.length,
      ),
  ),
};
