import path from 'node:path';
import { fail } from '../../agents/errors.ts';
import { loadConfig } from '../../agents/options.ts';
import { packsInUse } from '../../agents/packs/list.ts';
import { versionIn } from '../../agents/packs/manifest.ts';
import type { Place } from '../../agents/packs/sources.ts';
import { identityOf, kindOf } from '../../agents/target.ts';
import { GITIGNORE, initBase, initWorkspace } from '../../agents/workspace/init.ts';
import { Workspace } from '../../agents/workspace/workspace.ts';
import { writeWhole } from '../../agents/workspace/writes.ts';
import { settings } from '../../client/settings.ts';
import { keySources } from '../../models/keys.ts';
import { plain, print, printRows, tell } from '../output.ts';
import { stopSignals } from '../signals.ts';

interface ForceFlag {
  force?: boolean;
}

const around = (): Workspace => Workspace.around('.', process.env);
const here = (): Place => ({ workspace: around(), signal: stopSignals().first });

function tellWritten(files: readonly string[]): void {
  const workspace = new Workspace('.', process.env);
  for (const file of files) print(`Wrote ${plain(workspace.shownFrom(file))}`);
  if (files.length === 0) print('Everything is already in place.');
}

export async function openOrSaySo(file: string): Promise<void> {
  const { openInEditor } = await import('../../agents/library/editor.ts');
  if (!(await openInEditor(file, process.env)))
    tell(`No editor could be started for ${plain(file)}. Set VISUAL to one.`);
}

export async function init(folder: string): Promise<void> {
  const workspace = new Workspace(folder, process.env);
  tellWritten([...(await initWorkspace(workspace)), ...(await initBase(workspace))]);
}

export async function renewBase(): Promise<void> {
  tellWritten(await initBase(around(), { force: true }));
}

export async function createGitignore({ force }: ForceFlag): Promise<void> {
  const workspace = around();
  const file = path.join(workspace.aipackDir, '.gitignore');
  if (kindOf(file) && !force) fail(`${file} already exists. --force replaces it.`);
  await writeWhole(file, GITIGNORE);
  tellWritten([file]);
}

/** Packs first, so that they are shown even if the server cannot be reached. */
export async function list(
  filter: string | undefined,
  { open }: { open?: boolean },
  listCatalog: () => Promise<void>,
): Promise<void> {
  const workspace = around();
  const packs = packsInUse(workspace, filter);
  printRows(packs, false, 'No pack matches.', {
    PACK: identityOf,
    VERSION: ({ dir }) => versionIn(dir) ?? '',
    FOLDER: ({ dir }) => workspace.shownFrom(dir),
  });
  if (open && packs[0]) await openOrSaySo(packs[0].dir);
  if (filter) return;
  if (!settings().server)
    return tell('\nNo server is set, so no procedures are listed. `aip config --server URL` sets one.');
  print('');
  await listCatalog();
}

export async function pack(folder: string, output: string): Promise<void> {
  print(await (await import('../../agents/packs/pack.ts')).packFolder(folder, output));
}

export async function install(source: string, flags: ForceFlag): Promise<void> {
  const place = here();
  await initBase(place.workspace);
  const { installPack } = await import('../../agents/packs/install.ts');
  const { manifest, dir, wasInstalled } = await installPack(source, place, flags);
  const state = wasInstalled ? 'was already installed' : 'is installed';
  print(`${identityOf(manifest)} ${manifest.version} ${state} in ${place.workspace.shown(dir)}`);
}

export async function unpack(name: string, flags: ForceFlag): Promise<void> {
  const place = here();
  const dir = await (await import('../../agents/packs/install.ts')).unpackPack(name, place, flags);
  print(place.workspace.shownFrom(dir));
}

export async function checkKeys(): Promise<void> {
  printRows(await keySources(loadConfig(around()).modelEnv), false, '', {
    KEY: ({ variable }) => variable,
    FROM: ({ variable, source }) =>
      source === 'environment' && !process.env[variable] ? 'config' : (source ?? '(not set)'),
  });
}
