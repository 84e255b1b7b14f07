import type { ManifestEntry } from '../../format/revision.ts';

export const ARCHIVE_MANIFEST = '.aip-manifest.json';

export interface ArchiveManifest {
  name: string;
  revision: string;
  files: ManifestEntry[];
}
