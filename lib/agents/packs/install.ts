import { renameSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import path from 'node:path';
import { compare } from 'semver';
import { stringify } from 'smol-toml';
import { fail } from '../errors.ts';
import { identityOf, kindOf, parsePackRef } from '../target.ts';
import { extractInto } from '../workspace/archive.ts';
import { readSource } from '../workspace/file-info.ts';
import { Draft, writeWhole } from '../workspace/writes.ts';
import { MANIFEST, type Manifest, versionIn } from './manifest.ts';
import { fetchPack, type Place, withoutSecrets } from './sources.ts';

/** The folder that is there stays until its successor is whole. */
async function replaceFolder(dir: string, fill: (draft: string) => Promise<unknown>): Promise<void> {
  const [next, old] = [new Draft(dir), new Draft(dir)];
  try {
    await fill(next.path);
    if (kindOf(dir)) renameSync(dir, old.path);
    next.publish();
  } finally {
    next.discard();
    old.discard();
  }
}

export async function installPack(
  source: string,
  place: Place,
  { force = false } = {},
): Promise<{ manifest: Manifest; dir: string; wasInstalled: boolean }> {
  const { manifest, entries, commit } = await fetchPack(source, place);
  const { namespace, name, version } = manifest;
  if (/-[^.]*$/.test(version)) fail(`The prerelease ${version} must end in a number, such as ${version}.1.`);
  const dir = path.join(place.workspace.packRoots.installed, namespace, name);
  const present = force ? undefined : versionIn(dir);
  if (present === version) return { manifest, dir, wasInstalled: true };
  if (present && compare(version, present) < 0)
    fail(`${identityOf(manifest)} ${present} is installed, which is newer than ${version}. --force replaces it.`);

  await replaceFolder(dir, async (draft) => {
    await extractInto(draft, entries);
    const file = path.join(draft, MANIFEST);
    const authored = (await readSource(file)).replace(/^\[installed\][\s\S]*?(?=^\[|(?![\s\S]))/m, '').trimEnd();
    const installed = { time: new Date().toISOString(), source: withoutSecrets(source), commit };
    await writeWhole(file, `${authored}\n\n${stringify({ installed })}`);
  });
  return { manifest, dir, wasInstalled: false };
}

/** Copies a pack into the workspace, where it is found first and can be edited. */
export async function unpackPack(identity: string, place: Place, { force = false } = {}): Promise<string> {
  const pack = parsePackRef(identity);
  if (!pack || identityOf(pack) !== identity) return fail(`${identity} is not a pack's name, such as demo@proof.`);
  const { workspace, installed, bundled } = place.workspace.packRoots;
  const dir = path.join(workspace, pack.namespace, pack.name);
  if (kindOf(dir) && !force) fail(`${dir} already exists. --force replaces it, with any changes made there.`);
  const source = place.workspace.findPack(pack, [installed, bundled]);
  await replaceFolder(dir, async (draft) =>
    source
      ? cp(source, draft, { recursive: true, dereference: true })
      : extractInto(draft, (await fetchPack(identity, place)).entries),
  );
  return dir;
}
