import { buffer } from 'node:stream/consumers';
import { extract } from 'tar-stream';
import { checkFiles, type SkillFile } from '../../format/files.ts';
import { inMib, LIMITS } from '../../format/limits.ts';
import { NAME_PATTERN } from '../../format/names.ts';
import { buildManifest, hashManifest, type ManifestEntry, parseRef, REVISION_PATTERN } from '../../format/revision.ts';
import { sha256 } from '../../host/crypto.ts';
import { ARCHIVE_MANIFEST, type ArchiveManifest } from '../../protocol/catalog/archive.ts';
import { ServerError } from '../errors.ts';
import { type Http, route } from '../http.ts';

/** Each file adds headers, padding and a line of the manifest. */
const MOST_ARCHIVE_BYTES = LIMITS.skillBytes + LIMITS.skillFiles * 8 * 1024;

export interface Download {
  name: string;
  revision: string;
  manifest: ManifestEntry[];
  files: SkillFile[];
}

async function unpack(archive: Buffer): Promise<Map<string, Buffer>> {
  const entries = new Map<string, Buffer>();
  const tar = extract();
  tar.end(archive);
  for await (const entry of tar) entries.set(entry.header.name, await buffer(entry));
  return entries;
}

/** Nothing, unless the archive holds a skill's files and they have the revision that was asked for or claimed. */
async function readArchive(archive: Buffer, ref: string): Promise<Download | undefined> {
  const entries = await unpack(archive);
  const claimed: ArchiveManifest = JSON.parse(String(entries.get(ARCHIVE_MANIFEST)));
  const { name, revision: asked = '' } = parseRef(ref);
  const files = claimed.files.map(({ path, mode }) => ({
    path,
    mode,
    bytes: entries.get(`${name}/${path}`) ?? Buffer.alloc(0),
  }));
  if (!NAME_PATTERN.test(name) || checkFiles(files).length > 0) return undefined;
  const manifest = buildManifest(files, sha256);
  const revision = hashManifest(manifest, sha256);
  const expected = REVISION_PATTERN.test(asked) ? asked : claimed.revision;
  return revision === expected ? { name, revision, manifest, files } : undefined;
}

/** A revision's files, checked against the revision hash itself, since a manifest comes from the same server. */
export async function download(http: Http, ref: string): Promise<Download> {
  const sent = `The files that ${http.server} sent for ${ref}`;
  const archive = await http.bytes(route`/catalog/${ref}/files`, {
    query: { archive: 'tar' },
    limit: { bytes: MOST_ARCHIVE_BYTES, refusal: `${sent} are over the limit of ${inMib(LIMITS.skillBytes)}.` },
  });
  const found = await readArchive(archive, ref).catch(() => undefined);
  if (!found) throw new ServerError('bad_reply', `${sent} do not match its revision hash. Nothing was written.`);
  return found;
}
