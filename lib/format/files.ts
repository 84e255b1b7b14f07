import { fileIssue, type Issue } from './issues.ts';
import { inMib, LIMITS, withCommas } from './limits.ts';
import { quote } from './wording.ts';

export interface SkillFile {
  /** Relative, with `/` between its parts. */
  path: string;
  bytes: Uint8Array;
  mode: number;
}

export interface SkillFolder {
  /** The folder's own name, which an upload does not have. */
  name?: string;
  files: readonly SkillFile[];
  /** Needed only for folders that hold no file. */
  directories?: readonly string[];
}

const SKIPPED_FOLDERS = new Set(['.git', '__pycache__', '.aip']);
const LONGEST_PATH = 1_024;
const LONGEST_PART_BYTES = 255;
const encoder = new TextEncoder();

export const isSkippedFolder = (name: string): boolean => SKIPPED_FOLDERS.has(name);

/** Litter left by tools, which is no part of a revision. */
export function isSkipped(path: string): boolean {
  const folders = path.split('/');
  const name = folders.pop() ?? '';
  return name === '.DS_Store' || name.endsWith('.pyc') || folders.some(isSkippedFolder);
}

/** Why a path could not be written safely inside a folder, if so. */
export function pathFault(path: string): string | undefined {
  if (path.length > LONGEST_PATH) return `is over the limit of ${withCommas(LONGEST_PATH)} characters`;
  const parts = path.split('/');
  if (/^(\/|[a-z]:)/i.test(path)) return 'is absolute';
  if (path.includes('\\')) return 'has a backslash; separate folders with "/"';
  if (parts.includes('..')) return 'leaves the skill\'s folder through ".."';
  if (parts.includes('') || parts.includes('.')) return 'has an empty or "." part';
  if (/[\p{Cc}\p{Cs}]/u.test(path)) return 'has a control character';
  if (parts.some((part) => part.length * 3 > LONGEST_PART_BYTES && encoder.encode(part).length > LONGEST_PART_BYTES)) {
    return `has a part longer than ${LONGEST_PART_BYTES} bytes`;
  }
  return undefined;
}

export function sizeIssue(fileCount: number, bytes: number): Issue | undefined {
  const over = (limit: string): Issue => fileIssue('limit_exceeded', `The skill is over the limit of ${limit}.`, '.');
  if (fileCount > LIMITS.skillFiles) return over(`${withCommas(LIMITS.skillFiles)} files`);
  if (bytes > LIMITS.skillBytes) return over(inMib(LIMITS.skillBytes));
  return undefined;
}

export function checkFiles(files: readonly SkillFile[]): Issue[] {
  const tooLarge = sizeIssue(
    files.length,
    files.reduce((sum, file) => sum + file.bytes.length, 0),
  );
  if (tooLarge) return [tooLarge];

  const folders = alsoFolders(files.map(({ path }) => path));
  const seen = new Set<string>();
  return files.flatMap(({ path }) => {
    const fault =
      pathFault(path) ??
      (seen.has(path) ? 'is given twice' : folders.has(path) ? 'is both a file and a folder' : undefined);
    seen.add(path);
    return fault ? [fileIssue('unsafe_path', `The path ${quote(path)} ${fault}.`, path)] : [];
  });
}

/** With a slash after each, a path sorts just before those that lie under it. */
function alsoFolders(paths: readonly string[]): Set<string> {
  const sorted = [...new Set(paths)].map((path) => `${path}/`).sort();
  return new Set(sorted.filter((path, index) => sorted[index + 1]?.startsWith(path)).map((path) => path.slice(0, -1)));
}

/** A file's base name less its last extension: what templates and scripts call an asset. */
export const fileStem = (path: string): string => path.slice(path.lastIndexOf('/') + 1).replace(/(?<=.)\.[^.]+$/, '');

/** A `.env` file holds its author's keys. A sample of one is for sharing. */
export const holdsSecrets = (path: string): boolean =>
  /(^|\/)\.env(\.(?!example$|sample$|template$)[^/]*)?$/.test(path);
