import { Readable } from 'node:stream';
import { pack } from 'tar-stream';
import type { SkillFile } from '../format/files.ts';
import { ARCHIVE_MANIFEST, type ArchiveManifest } from '../protocol/catalog/archive.ts';

/** A revision as a tar: its manifest, beside a folder with its name. */
export function createArchive(manifest: ArchiveManifest, files: readonly SkillFile[]): ReadableStream {
  const tar = pack();
  tar.entry({ name: ARCHIVE_MANIFEST }, JSON.stringify(manifest));
  tar.entry({ name: `${manifest.name}/source`, type: 'directory' });
  for (const { path, bytes, mode } of files) {
    tar.entry({ name: `${manifest.name}/${path}`, mode }, Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
  }
  tar.finalize();
  return Readable.toWeb(Readable.from(tar)) as ReadableStream;
}
