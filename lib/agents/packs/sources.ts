import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import * as z from 'zod';
import { fail, reading } from '../errors.ts';
import type { Scope } from '../library/define.ts';
import { runGit } from '../library/git.ts';
import { parseToml } from '../syntax/toml.ts';
import { identityOf, kindOf, type PackName, parsePackRef } from '../target.ts';
import { checked } from '../values.ts';
import { type Entry, loadArchive, MOST_ARCHIVE_BYTES, readArchive } from '../workspace/archive.ts';
import { request } from '../workspace/fetch.ts';
import { isWithin, realPlace } from '../workspace/workspace.ts';
import { MANIFEST, type Manifest, parseManifest } from './manifest.ts';
import { refuseStrays, zipPack } from './pack.ts';

export type Place = Pick<Scope, 'workspace' | 'signal'>;

export interface Fetched {
  manifest: Manifest;
  entries: Entry[];
  commit?: string;
}

const DEFAULT_REGISTRY = 'https://repo.aipack.ai';
const GIT_SOURCE = /^(git(\+\w+)?:\/\/|[\w.-]+@[\w.-]+:)/;
const latestSchema = z.object({ latest_stable: z.object({ rel_path: z.string() }) });

/** An address may carry a password or a signature, which no message or manifest should. */
export const withoutSecrets = (source: string): string => source.replace(/(?<=:\/\/)[^/]*@|\?[^#]*/g, '');

async function download(url: string, { signal }: Place): Promise<Buffer> {
  const { response, bytes } = await request({ url, signal, mostBytes: MOST_ARCHIVE_BYTES });
  return response.ok ? bytes : fail(`${withoutSecrets(url)} answered ${response.status} ${response.statusText}`);
}

async function fromRegistry({ namespace, name }: PackName, place: Place): Promise<Buffer> {
  const registry = (place.workspace.env.AIPACK_REGISTRY || DEFAULT_REGISTRY).replace(/\/+$/, '');
  const latest = `${registry}/pack/${namespace}/${name}/stable/latest.toml`;
  const listing = `${await download(latest, place)}`;
  const { latest_stable } = reading(latest, () => checked(latestSchema, parseToml(listing), ''));
  return download(new URL(latest_stable.rel_path, latest).href, place);
}

async function fromGit(source: string, place: Place): Promise<{ bytes: Buffer; commit: string }> {
  const [repository = '', inside = ''] = source.replace(/^git\+/, '').split('#');
  await using folder = await mkdtempDisposable(path.join(tmpdir(), 'aip-pack-'));
  const clone = realPlace(folder.path);
  await runGit(['clone', '--quiet', '--depth', '1', '--', repository, clone], place);
  const dir = realPlace(path.join(clone, inside));
  if (!isWithin(dir, clone) || kindOf(dir) !== 'folder') fail(`The repository has no folder ${inside}.`);
  // Ahead of the search for files, which would follow a link to the root of the disk.
  const links = (await runGit(['-C', dir, 'ls-files', '--stage', '-z'], place)).match(
    /(?<=(^|\0)120000 \w+ 0\t)[^\0]+/g,
  );
  refuseStrays(dir, links ?? []);
  return { bytes: await zipPack(dir), commit: (await runGit(['-C', clone, 'rev-parse', 'HEAD'], place)).trim() };
}

/** From an archive's file or address, a git repository, or the registry by `ns@name`. */
export async function fetchPack(source: string, place: Place): Promise<Fetched> {
  const kind = kindOf(path.resolve(source));
  const isFile = kind === 'file';
  const named = isFile ? undefined : parsePackRef(source);
  if (kind === 'folder' && !named)
    fail(`${source} is a folder. \`aip pack ${source}\` makes an archive of it to install.`);
  const { bytes, commit } = await (async (): Promise<{ bytes: Buffer; commit?: string }> => {
    if (named) return { bytes: await fromRegistry(named, place) };
    if (/^https?:\/\//.test(source)) return { bytes: await download(source, place) };
    return !isFile && GIT_SOURCE.test(source)
      ? fromGit(source, place)
      : { bytes: await loadArchive(path.resolve(source)) };
  })();
  const shown = withoutSecrets(source);
  const entries = readArchive(bytes, shown);
  const manifest = parseManifest(entries.find(({ name }) => name === MANIFEST)?.read(), shown);
  if (named && identityOf(named) !== identityOf(manifest))
    fail(`The registry gave ${identityOf(manifest)} when asked for ${identityOf(named)}.`);
  return { manifest, entries, commit };
}
