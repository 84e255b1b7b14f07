import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { stringify } from 'smol-toml';
import { readIfPresent } from '../../host/files.ts';
import { VERSION } from '../../host/package.ts';
import { SHIPPED_OPTIONS } from '../options.ts';
import { listPacks } from '../packs/list.ts';
import { kindOf } from '../target.ts';
import type { Workspace } from './workspace.ts';
import { writeWhole } from './writes.ts';

const settingsFile = (about: string): string => `# ${about}

[options]
# model = "gpt-5.4-mini"
# temperature = 0.2
# input_concurrency = 4

[options.model_aliases]
# fast = "gemini-3.7-flash"
`;

export const GITIGNORE =
  '# Only the settings and your own packs belong in version control.\n/*\n!/.gitignore\n!/config.toml\n!/pack/\n';

/** Gives the file if it wrote it. */
async function create(file: string, content: string): Promise<string[]> {
  if (kindOf(file)) return [];
  await writeWhole(file, content);
  return [file];
}

/** Gives the files that it made. */
export const initWorkspace = ({ aipackDir }: Workspace): Promise<string[]> =>
  create(
    path.join(aipackDir, 'config.toml'),
    settingsFile('Options for the agents run here. They win over those in ~/.aipack-base.'),
  );

async function copyBundledPacks({ packRoots }: Workspace, force: boolean): Promise<void> {
  for (const { namespace, name, dir } of listPacks(packRoots.bundled)) {
    const target = path.join(packRoots.installed, namespace, name);
    const isUsers = /^\[installed\]/m.test(`${readIfPresent(path.join(target, 'pack.toml'))}`);
    if (isUsers && !force) continue;
    for (const file of readdirSync(dir, { recursive: true, encoding: 'utf8' })) {
      if (kindOf(path.join(dir, file)) === 'file')
        await writeWhole(path.join(target, file), readFileSync(path.join(dir, file)));
    }
  }
}

/** Renews the defaults and the bundled packs, if they are another version's or `force` is set. The user's own files stay. */
export async function initBase(workspace: Workspace, { force = false } = {}): Promise<string[]> {
  const inBase = (name: string): string => path.join(workspace.baseDir, name);
  const own = kindOf(inBase('config-user.toml'))
    ? []
    : await create(
        inBase('config.toml'),
        settingsFile('Your options for every workspace. They win over config-default.toml.'),
      );
  if (!force && readIfPresent(inBase('version.txt'))?.toString().trim() === VERSION) return own;
  const notice = '# aip rewrites this file. Put your own options in config.toml.';
  await writeWhole(inBase('config-default.toml'), `${notice}\n\n${stringify({ options: SHIPPED_OPTIONS })}`);
  await copyBundledPacks(workspace, force);
  await writeWhole(inBase('version.txt'), `${VERSION}\n`);
  return [...own, inBase('config-default.toml'), workspace.packRoots.installed];
}
