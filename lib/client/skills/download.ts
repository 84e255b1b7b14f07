import { buffer } from 'node:stream/consumers';
import { extract } from 'tar-stream';
import { checkFiles, type SkillFile } from '../../format/files.ts';
import { NAME_PATTERN } from '../../format/names.ts';
import { type ManifestEntry, manifestOf, parseRef, REVISION_PATTERN, revisionOf } from '../../format/revision.ts';
import { sha256 } from '../../host/crypto.ts';
import { ARCHIVE_MANIFEST, type ArchiveManifest } from '../../protocol/archive.ts';
import { ServerError } from '../errors.ts';
import { type Http, route } from '../http.ts';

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

/** A revision's files, checked against the revision hash itself, since a manifest comes from the same server. */
export async function download(http: Http, ref: string): Promise<Download> {
  const entries = await unpack(await http.bytes(route`/catalog/${ref}/files`, { query: { archive: 'tar' } }));
  const claimed: ArchiveManifest = JSON.parse(entries.get(ARCHIVE_MANIFEST)?.toString() ?? '{"files":[]}');
  const { name, revision: asked = '' } = parseRef(ref);
  const files = claimed.files.map(({ path, mode }) => ({
    path,
    mode,
    bytes: entries.get(`${name}/${path}`) ?? Buffer.alloc(0),
  }));
  const manifest = manifestOf(files, sha256);
  const revision = revisionOf(manifest, sha256);

  const expected = REVISION_PATTERN.test(asked) ? asked : claimed.revision;
  if (revision !== expected || !NAME_PATTERN.test(name) || checkFiles(files).length > 0) {
    throw new ServerError(
      'bad_reply',
      `The files that ${http.server} sent for ${ref} do not match revision ${expected}. Nothing was written.`,
    );
  }
  return { name, revision, manifest, files };
}
