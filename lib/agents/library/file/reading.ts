import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { fail } from '../../errors.ts';
import { count, settings, text } from '../../values.ts';
import { exactText, fileInfo, fileRecord, normalise, readBytes } from '../../workspace/file-info.ts';
import { type ApiModule, define } from '../define.ts';
import { exists } from '../path.ts';
import { inTurn, onMatches } from './access.ts';

const [LF, CR] = [10, 13];

/** From the bytes at which lines end to the range of each, without its line end. */
export const spansOf = (bytes: Buffer, ends: readonly number[]): [number, number][] =>
  ends.map((end, index) => {
    const start = ends[index - 1] ?? 0;
    const beforeLf = bytes[end - 1] === LF ? end - 1 : end;
    return [start, beforeLf > start && bytes[beforeLf - 1] === CR ? beforeLf - 1 : beforeLf];
  });

function lineEnds(bytes: Buffer): number[] {
  const ends: number[] = [];
  for (let end = 0; end < bytes.length; ends.push(end)) end = bytes.indexOf(LF, end) + 1 || bytes.length;
  return ends;
}

const stats = onMatches((matches) => {
  const files = matches.map(({ file, shown }) => fileInfo(file, shown));
  const times = (key: 'ctime' | 'mtime'): Record<string, number> => {
    const sorted = files.map((info) => info[key]).sort((a, b) => a - b);
    return { [`${key}_first`]: sorted[0] ?? 0, [`${key}_last`]: sorted.at(-1) ?? 0 };
  };
  const total_size = files.reduce((sum, { size }) => sum + size, 0);
  return { total_size, number_of_files: files.length, ...times('ctime'), ...times('mtime') };
});

const HASHES = ['sha256', 'sha512', 'blake3'].flatMap((algorithm) =>
  (['', '_b64', '_b64u', '_b58'] as const).map((encoding) => [
    `hash_${algorithm}${encoding.replace('_b58', '_b58u')}`,
    define({ path: text }, async ({ path }, { workspace }) => {
      const { ENCODINGS, HASHERS } = await import('../hash.ts');
      const hasher = HASHERS[algorithm]?.() ?? fail(`there is no hash ${algorithm}`);
      for await (const chunk of createReadStream(workspace.resolve(path))) hasher.update(chunk);
      return ENCODINGS[encoding](hasher.digest());
    }),
  ]),
);

export const reading: ApiModule = {
  exists,
  load: define({ path: text, options: settings({ base_dir: text.nullish() }) }, ({ path, options }, { workspace }) =>
    fileRecord(workspace.resolve(path, workspace.resolve(options.base_dir ?? '.')), normalise(path)),
  ),
  info: define({ path: text }, ({ path }, { workspace }) =>
    workspace.kindAt(path) === 'file' ? fileInfo(workspace.resolve(path), normalise(path)) : undefined,
  ),
  list: onMatches((matches) => matches.map(({ file, shown }) => fileInfo(file, shown))),
  list_load: onMatches((matches) => inTurn(matches, ({ file, shown }) => fileRecord(file, shown))),
  first: onMatches(([first]) => first && fileInfo(first.file, first.shown)),
  stats: { run: (args, scope) => ((args[0] ?? undefined) === undefined ? undefined : stats.run(args, scope)) },
  line_spans: define({ path: text }, async ({ path }, { workspace }) => {
    const bytes = await readBytes(workspace.resolve(path));
    return spansOf(bytes, lineEnds(bytes));
  }),
  read_span: define({ path: text, start: count, end: count }, async ({ path, start, end }, { workspace }) => {
    if (end < start) fail(`the span ends at ${end}, before its start at ${start}`);
    const bytes = await buffer(createReadStream(workspace.resolve(path), { start, end }));
    if (bytes.length < end - start) fail(`${path} ends before byte ${end}`);
    return exactText(bytes.subarray(0, end - start), `bytes ${start} to ${end} of ${path}`);
  }),
  ...Object.fromEntries(HASHES),
};
