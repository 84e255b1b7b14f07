import type { SkillFile } from './files.ts';

/** Lowercase hex SHA-256; text is hashed as UTF-8. The core is handed this, so that it runs anywhere. */
export type Sha256 = (data: string | Uint8Array) => string;

export interface ManifestEntry {
  path: string;
  size: number;
  sha256: string;
  mode: number;
}

export const REVISION_PATTERN = /^[0-9a-f]{16}$/;

/** `<` compares UTF-16 units, which puts emoji before some CJK forms; the hash needs code points. */
function byCodePoint({ path: a }: { path: string }, { path: b }: { path: string }): number {
  let index = 0;
  while (index < a.length && a[index] === b[index]) index++;
  return (a.codePointAt(index) ?? -1) - (b.codePointAt(index) ?? -1);
}

export const buildManifest = (files: readonly SkillFile[], sha256: Sha256): ManifestEntry[] =>
  files.map(({ path, bytes, mode }) => ({ path, size: bytes.length, sha256: sha256(bytes), mode })).sort(byCodePoint);

export const hashManifest = (manifest: readonly ManifestEntry[], sha256: Sha256): string =>
  sha256(
    manifest
      .toSorted(byCodePoint)
      .map((file) => `${file.path}\0${file.sha256}\0`)
      .join(''),
  ).slice(0, 16);

export const revisionId = ({ name, revision }: { name: string; revision: string }): string => `${name}@${revision}`;

/** Splits `name`, `name@latest` or `name@revision`. */
export function parseRef(ref: string): { name: string; revision?: string } {
  const at = ref.indexOf('@');
  return at < 0 ? { name: ref } : { name: ref.slice(0, at), revision: ref.slice(at + 1) };
}
