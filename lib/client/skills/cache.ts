import { readdirSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import type { SkillFile } from '../../format/files.ts';
import { NAME_PATTERN } from '../../format/names.ts';
import { hashManifest, type ManifestEntry, parseRef, REVISION_PATTERN, revisionId } from '../../format/revision.ts';
import { sha256 } from '../../host/crypto.ts';
import { isFolder, makeFolder, writePrivate } from '../../host/files.ts';
import { aipHome, type Env } from '../../host/paths.ts';
import { AipError } from '../errors.ts';

interface RevisionRef {
  name: string;
  revision: string;
}

const cacheFolder = (env: Env): string => path.join(aipHome(env), 'cache');

/** A file that cannot be read is as good as missing. */
function tryRead(file: string): Buffer | undefined {
  try {
    return readFileSync(file);
  } catch {
    return undefined;
  }
}

/** This machine's copy of one revision. Nothing in it is trusted until it has been hashed again. */
export class CachedRevision {
  readonly dir: string;
  readonly #revision: string;

  constructor(ref: RevisionRef, env: Env) {
    if (!NAME_PATTERN.test(ref.name) || !REVISION_PATTERN.test(ref.revision)) {
      throw new AipError('bad_reply', `${JSON.stringify(revisionId(ref))} is not the id of a revision.`);
    }
    this.dir = path.join(cacheFolder(env), revisionId(ref));
    this.#revision = ref.revision;
  }

  static list(env: Env): RevisionRef[] {
    const names = isFolder(cacheFolder(env)) ? readdirSync(cacheFolder(env)) : [];
    return names
      .map(parseRef)
      .flatMap(({ name, revision = '' }) => (REVISION_PATTERN.test(revision) ? { name, revision } : []));
  }

  #manifest(): ManifestEntry[] | undefined {
    try {
      const manifest = JSON.parse(tryRead(`${this.dir}.json`)?.toString() ?? '');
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
      const bytes = tryRead(path.join(dir, entry.path));
      if (!bytes || sha256(bytes) !== entry.sha256) return undefined;
      files.push({ path: entry.path, bytes, mode: entry.mode });
    }
    return manifest && files;
  }

  /** Durable by default, since a folder run has no other copy once its skill is edited. */
  async write(manifest: readonly ManifestEntry[], files: readonly SkillFile[], { durable = true } = {}): Promise<void> {
    const { writeFiles } = await import('./write.ts');
    makeFolder(path.dirname(this.dir), 0o700);
    const manifestFile = `${this.dir}.json`;
    // A file can be renamed over a damaged one, but not over a folder.
    for (const place of [manifestFile, ...files.map((file) => path.join(this.dir, file.path))])
      if (isFolder(place)) rmSync(place, { recursive: true, force: true });
    writeFiles(this.dir, files, { durable });
    writePrivate(manifestFile, JSON.stringify(manifest), { durable });
  }
}
