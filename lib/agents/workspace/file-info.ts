import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import isBinaryPath from 'is-binary-path';
import { fail } from '../errors.ts';

export interface PathInfo {
  _type: 'FileInfo' | 'FileRecord';
  path: string;
  dir: string;
  name: string;
  stem: string;
  ext: string;
  is_likely_text: boolean;
}

/** Times are microseconds since 1970. */
export interface FileInfo extends PathInfo {
  size: number;
  ctime: number;
  mtime: number;
}

/** Backslashes become slashes, and `//` and an inner `/./` collapse. */
export const normalise = (place: string): string => place.replaceAll('\\', '/').replace(/\/(\.?\/)+/g, '/');

export function pathInfo(shown: string): PathInfo {
  const { dir, base, name, ext } = path.posix.parse(shown);
  const is_likely_text = !isBinaryPath(shown);
  return { _type: 'FileInfo', path: shown, dir, name: base, stem: name, ext: ext.slice(1), is_likely_text };
}

export function fileInfo(file: string, shown: string): FileInfo {
  const { size, birthtimeMs, mtimeMs } = statSync(file);
  const [ctime, mtime] = [Math.round((birthtimeMs || mtimeMs) * 1000), Math.round(mtimeMs * 1000)];
  return { ...pathInfo(shown), size, ctime, mtime };
}

/** Up to this size, a read or write is over sooner than it could be handed to another thread. */
export const SMALL_FILE_BYTES = 64 * 1024;

export async function readBytes(file: string): Promise<Buffer> {
  const found = statSync(file, { throwIfNoEntry: false }) ?? fail(`there is no file ${file}`);
  if (found.isDirectory()) fail(`${file} is a folder`);
  return found.isFile() && found.size <= SMALL_FILE_BYTES ? readFileSync(file) : readFile(file);
}

/** A byte order mark stays, so that saving the text gives the file again. */
export const exactText = (bytes: Buffer, what: string): string =>
  isUtf8(bytes) ? bytes.toString() : fail(`${what} is not UTF-8 text. Save it as UTF-8.`);

export const readExactly = async (file: string): Promise<string> => exactText(await readBytes(file), file);

/** For a parser, to which a byte order mark means nothing. */
export const readSource = async (file: string): Promise<string> => (await readExactly(file)).replace(/^\uFEFF/, '');

export async function fileRecord(file: string, shown: string): Promise<FileInfo & { content: string }> {
  const content = await readExactly(file);
  return { ...fileInfo(file, shown), _type: 'FileRecord', content };
}
