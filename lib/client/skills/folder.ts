import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { isSkipped, isSkippedFolder, type SkillFolder, sizeIssue } from '../../format/files.ts';
import { fileIssue, formatIssue, type Issue, isError, SKILL_MD } from '../../format/issues.ts';
import type { Procedure } from '../../format/procedure.ts';
import { buildManifest, hashManifest, type ManifestEntry } from '../../format/revision.ts';
import { type Validation, validateSkill } from '../../format/validate.ts';
import type { JsonObject } from '../../format/values.ts';
import { quote } from '../../format/wording.ts';
import { sha256 } from '../../host/crypto.ts';
import { errorCode } from '../../host/files.ts';
import { InvalidSkill } from '../errors.ts';

export interface Skill extends SkillFolder {
  /** Absolute, with links resolved. */
  dir: string;
  procedure: Procedure;
  manifest: ManifestEntry[];
  revision: string;
  warnings: Issue[];
}

function readFolder(dir: string): SkillFolder | Issue[] {
  const stats = statSync(dir, { throwIfNoEntry: false });
  if (!stats) return [fileIssue('file_not_found', 'There is no such folder.', '.')];
  if (!stats.isDirectory())
    return [fileIssue('not_a_directory', "This is a file. Name the skill's folder, which holds SKILL.md.", '.')];

  // Before the walk, which in the wrong folder could be long.
  const top = readdirSync(dir);
  if (!top.includes(SKILL_MD)) {
    const near = top.filter((name) => /^skill\.md/i.test(name));
    return { files: near.map((name) => ({ path: name, bytes: new Uint8Array(), mode: 0 })) };
  }

  const [found, directories, refused] = [[] as { path: string; mode: number }[], [''], [] as Issue[]];
  let bytes = 0;
  for (const parent of directories) {
    for (const entry of readdirSync(path.join(dir, parent), { withFileTypes: true })) {
      const relative = path.posix.join(parent, entry.name);
      if (entry.isDirectory()) {
        if (!isSkippedFolder(entry.name)) directories.push(relative);
      } else if (!entry.isFile()) {
        const what = entry.isSymbolicLink() ? 'is a symbolic link. Put a copy in its place' : 'is not an ordinary file';
        refused.push(fileIssue('unsafe_path', `${quote(relative)} ${what}.`, relative));
      } else if (!isSkipped(relative)) {
        const { size, mode } = statSync(path.join(dir, relative));
        bytes += size;
        const tooLarge = sizeIssue(found.push({ path: relative, mode: mode & 0o777 }), bytes);
        if (tooLarge) return [tooLarge];
      }
    }
  }
  if (refused.length > 0) return refused;
  return {
    name: path.basename(realpathSync(dir)),
    files: found.map((file) => ({ ...file, bytes: readFileSync(path.join(dir, file.path)) })),
    directories: directories.filter((name) => name === 'source'),
  };
}

/** Each issue's `path` starts with `dir`, as it was given, so that an editor can open it. */
export function validateFolder(dir: string): Validation & { folder?: SkillFolder } {
  let folder: ReturnType<typeof readFolder>;
  try {
    folder = readFolder(dir);
  } catch (error) {
    if (!errorCode(error)) throw error;
    folder = [fileIssue('file_not_found', `The skill cannot be read: ${(error as Error).message}.`, '.')];
  }
  const result = Array.isArray(folder) ? { issues: folder } : { ...validateSkill(folder, sha256), folder };
  return { ...result, issues: result.issues.map((issue) => ({ ...issue, path: path.join(dir, issue.path) })) };
}

export function invalidSkill(dir: string, issues: Issue[]): InvalidSkill {
  const message = [`${dir} is not a valid skill.`, ...issues.filter(isError).map(formatIssue)].join('\n');
  return new InvalidSkill('invalid_skill', message, { issues: issues as unknown as JsonObject[] });
}

export function loadSkill(dir: string): Skill {
  const { issues, procedure, folder } = validateFolder(dir);
  if (!procedure || !folder) throw invalidSkill(dir, issues);
  const manifest = buildManifest(folder.files, sha256);
  return {
    ...folder,
    dir: realpathSync(dir),
    procedure,
    manifest,
    revision: hashManifest(manifest, sha256),
    warnings: issues,
  };
}
