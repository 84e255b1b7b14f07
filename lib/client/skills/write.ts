import { chmodSync, existsSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { SkillFile } from '../../format/files.ts';
import { FileError, makeFolder } from '../../host/files.ts';
import { AipError } from '../errors.ts';

/** Each file appears whole, so that a script being started from this folder never reads half of one. */
export function writeFiles(dir: string, files: readonly SkillFile[], { durable = false } = {}): void {
  makeFolder(path.join(dir, 'source'));
  for (const { path: relative, bytes, mode } of files) {
    const file = path.join(dir, relative);
    const draft = path.join(path.dirname(file), `.aip-${process.pid}.tmp`);
    makeFolder(path.dirname(file));
    try {
      writeFileSync(draft, bytes, { flush: durable });
    } catch (error) {
      rmSync(draft, { force: true });
      throw new FileError(file, 'written', error);
    }
    chmodSync(draft, (mode & 0o777) | 0o400);
    renameSync(draft, file);
  }
}

/** Writes a skill to `<out>/<name>`, whole or not at all, and never over someone's files. */
export function writeNewSkill(out: string, name: string, files: readonly SkillFile[]): string {
  const dir = path.join(out, name);
  if (existsSync(dir) && readdirSync(dir).length > 0) {
    throw new AipError('conflict', `${dir} already exists. Move it away, or choose another --out.`);
  }
  makeFolder(out);
  const draft = mkdtempSync(path.join(out, '.aip-'));
  try {
    writeFiles(path.join(draft, name), files);
    renameSync(path.join(draft, name), dir);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
  return dir;
}
