import path from 'node:path';
import { holdsSecrets } from '../../format/files.ts';
import { quote } from '../../format/wording.ts';
import { fail } from '../errors.ts';
import { identityOf, kindOf } from '../target.ts';
import { zipFiles } from '../workspace/archive.ts';
import { filesUnder } from '../workspace/globs.ts';
import { isWithin, realPlace } from '../workspace/workspace.ts';
import { writeWhole } from '../workspace/writes.ts';
import { MANIFEST, readManifest } from './manifest.ts';

/** A symlink could carry a file from anywhere on this machine into an archive that is meant for others. */
export function refuseStrays(dir: string, names: readonly string[]): void {
  const root = realPlace(dir);
  const stray = names.find((name) => !isWithin(realPlace(path.join(root, name)), root));
  if (stray) fail(`The pack's ${quote(stray)} is a symlink to something outside it.`);
}

export async function zipPack(dir: string): Promise<Buffer> {
  const names = (await filesUnder(dir)).filter((name) => !name.endsWith('.aipack') && !holdsSecrets(name));
  refuseStrays(dir, names);
  return zipFiles(dir, names);
}

/** Gives the archive's path. A folder with no manifest gets one to fill in. */
export async function packFolder(dir: string, outDir: string): Promise<string> {
  if (kindOf(dir) !== 'folder') fail(`There is no folder ${dir}.`);
  const manifestFile = path.join(dir, MANIFEST);
  if (!kindOf(manifestFile)) {
    const name = path.basename(path.resolve(dir)).replace(/[^\w-]/g, '-');
    await writeWhole(manifestFile, `[pack]\nnamespace = "my"\nname = "${name}"\nversion = "0.1.0"\n`);
    fail(`${dir} had no ${MANIFEST}, so one has been written. Check it, then run \`aip pack\` again.`);
  }
  const manifest = readManifest(dir);
  const archive = path.join(outDir, `${identityOf(manifest)}-v${manifest.version}.aipack`);
  await writeWhole(archive, await zipPack(dir));
  return archive;
}
