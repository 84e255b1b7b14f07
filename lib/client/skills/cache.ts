import path from 'node:path';
import type { SkillFile } from '../../format/files.ts';
import { NAME_PATTERN } from '../../format/names.ts';
import { hashManifest, type ManifestEntry, REVISION_PATTERN, revisionId } from '../../format/revision.ts';
import { sha256 } from '../../host/crypto.ts';
import { makeFolder, readIfPresent, writePrivate } from '../../host/files.ts';
import { aipHome, type Env } from '../../host/paths.ts';
import { AipError } from '../errors.ts';

/** This machine's copy of one revision. Nothing in it is trusted until it has been hashed again. */
export class CachedRevision {
  readonly dir: string;
  readonly #revision: string;

  constructor(ref: { name: string; revision: string }, env: Env) {
    if (!NAME_PATTERN.test(ref.name) || !REVISION_PATTERN.test(ref.revision)) {
      throw new AipError('bad_reply', `${JSON.stringify(revisionId(ref))} is not the id of a revision.`);
    }
    this.dir = path.join(aipHome(env), 'cache', revisionId(ref));
    this.#revision = ref.revision;
  }

  #manifest(): ManifestEntry[] | undefined {
    try {
      const manifest = JSON.parse(readIfPresent(`${this.dir}.json`)?.toString() ?? '');
      return hashManifest(manifest, sha256) === this.#revision ? manifest : undefined;
    } catch {
      return undefined;
    }
  }

  /** The revision's files, if `dir` has every one of them unchanged. */
  read(dir = this.dir): SkillFile[] | undefined {
    const manifest = this.#manifest();
    const files: SkillFile[] = [];
    for (const entry of manifest ?? []) {
      const bytes = readIfPresent(path.join(dir, entry.path));
      if (!bytes || sha256(bytes) !== entry.sha256) return undefined;
      files.push({ path: entry.path, bytes, mode: entry.mode });
    }
    return manifest && files;
  }

  async write(manifest: readonly ManifestEntry[], files: readonly SkillFile[]): Promise<void> {
    const { writeFiles } = await import('./write.ts');
    makeFolder(path.dirname(this.dir), 0o700);
    writeFiles(this.dir, files);
    writePrivate(`${this.dir}.json`, JSON.stringify(manifest), { durable: false });
  }
}
