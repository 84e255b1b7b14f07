import { statSync } from 'node:fs';
import path from 'node:path';
import AdmZip from 'adm-zip';
import { inMib, withCommas } from '../../format/limits.ts';
import { quote } from '../../format/wording.ts';
import { fail, reading } from '../errors.ts';
import { readBytes } from './file-info.ts';
import { isWithin, realPlace } from './workspace.ts';
import { writeWhole } from './writes.ts';

export const MOST_ARCHIVE_BYTES = 512 * 1024 * 1024;
const MOST_ENTRIES = 50_000;

export interface Entry {
  /** As it is stored. A folder's ends in `/`. */
  name: string;
  /** The type and permissions that Unix gave it, or 0. */
  mode: number;
  read(): Buffer;
}

function checkCount(files: number, what: string): void {
  if (files > MOST_ENTRIES) fail(`${what} is over the limit of ${withCommas(MOST_ENTRIES)} files`);
}

function checkSize(sizes: readonly number[], what: string): void {
  if (sizes.reduce((sum, size) => sum + size, 0) > MOST_ARCHIVE_BYTES)
    fail(`${what} holds more than the limit of ${inMib(MOST_ARCHIVE_BYTES)}`);
}

export function loadArchive(file: string): Promise<Buffer> {
  checkSize([statSync(file, { throwIfNoEntry: false })?.size ?? 0], file);
  return readBytes(file);
}

export async function zipFiles(dir: string, names: readonly string[]): Promise<Buffer> {
  checkCount(names.length, dir);
  const sizes = names.map((name) => statSync(path.join(dir, name)).size);
  checkSize(sizes, dir);
  const zip = new AdmZip();
  for (const name of names.toSorted()) {
    const file = path.join(dir, name);
    zip.addFile(name, await readBytes(file), '', statSync(file).mode & 0o777);
  }
  return zip.toBufferPromise();
}

/** `what` names the archive in errors. */
export function readArchive(bytes: Buffer, what: string): Entry[] {
  const notZip = `${what} is not a ZIP archive`;
  const zip = reading(notZip, () => new AdmZip(bytes, { noSort: true }));
  checkCount(zip.getEntryCount(), what);
  const entries = reading(notZip, () => zip.getEntries());
  // The library holds each entry to its declared size, and refuses entries that share their data.
  const sizes = entries.map(({ header }) => header.size);
  checkSize(sizes, what);
  return entries.map((entry) => ({
    name: entry.entryName,
    mode: entry.attr >>> 16,
    read: () => reading(`${what} is damaged at ${quote(entry.entryName)}`, () => entry.getData()),
  }));
}

const isSymlink = (mode: number): boolean => (mode & 0o170000) === 0o120000;

/** Checks every entry before it writes any. Gives the files that it wrote. */
export async function extractInto(dir: string, entries: readonly Entry[]): Promise<string[]> {
  const root = realPlace(dir);
  const planned = entries
    .filter(({ name }) => !/[/\\]$/.test(name))
    .map(({ name, mode, read }) => {
      if (isSymlink(mode)) fail(`the archive's entry ${quote(name)} is a symlink`);
      if (/\p{Cc}/u.test(name)) fail(`the archive's entry ${quote(name)} has a control character in its name`);
      const file = realPlace(path.resolve(root, name.replaceAll('\\', '/')));
      if (file === root || !isWithin(file, root))
        fail(`the archive's entry ${quote(name)} would land outside the folder that it is unpacked into`);
      return { file, content: read(), mode: mode & 0o100 ? 0o755 : 0o644 };
    });
  for (const { file, content, mode } of planned) await writeWhole(file, content, mode);
  return planned.map(({ file }) => file);
}
