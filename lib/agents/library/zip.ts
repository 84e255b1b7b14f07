import path from 'node:path';
import { fail } from '../errors.ts';
import { kindOf } from '../target.ts';
import { settings, text, texts } from '../values.ts';
import { type Entry, extractInto, loadArchive, readArchive, zipFiles } from '../workspace/archive.ts';
import { exactText, fileInfo } from '../workspace/file-info.ts';
import { filesUnder, globMatcher } from '../workspace/globs.ts';
import { type ApiModule, define } from './define.ts';
import { save } from './file/access.ts';

const isWanted = settings({ globs: texts.nullish() }).transform(({ globs }) =>
  globs?.length ? globMatcher(globs) : () => true,
);

const entriesOf = async (file: string, wanted: (name: string) => boolean): Promise<Entry[]> =>
  readArchive(await loadArchive(file), file).filter(({ name }) => wanted(name));

export const zip: ApiModule = {
  create: define(
    { dir: text, dest: text.nullish(), options: isWanted },
    async ({ dir, dest, options }, { workspace }) => {
      const from = workspace.resolve(dir);
      if (kindOf(from) !== 'folder') fail(`there is no folder ${from}`);
      const archive = workspace.writable(dest ?? `${from}.zip`);
      const names = (await filesUnder(from)).filter((name) => options(name) && path.join(from, name) !== archive);
      return save(workspace, archive, await zipFiles(from, names));
    },
  ),
  extract: define(
    { zip: text, dest: text.nullish(), options: isWanted },
    async ({ zip, dest, options }, { workspace }) => {
      const archive = workspace.resolve(zip);
      const dir = workspace.writable(dest ?? path.join(path.dirname(archive), path.parse(archive).name));
      const files = await extractInto(dir, await entriesOf(archive, options));
      return files.map((file) => fileInfo(file, workspace.shownFrom(file)));
    },
  ),
  list: define({ zip: text, options: isWanted }, async ({ zip, options }, { workspace }) =>
    (await entriesOf(workspace.resolve(zip), options)).map(({ name }) => name),
  ),
  read_text: define({ zip: text, entry: text }, async ({ zip, entry }, { workspace }) => {
    const [found] = await entriesOf(workspace.resolve(zip), (name) => name === entry);
    return found && exactText(found.read(), `${entry} in ${zip}`);
  }),
};
