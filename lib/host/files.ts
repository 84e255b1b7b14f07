import {
  closeSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { getSystemErrorMap } from 'node:util';

export const errorCode = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code;

/** The system's words for an error, such as "no space left on device", without its code and call. */
export function causeOf(error: unknown): string {
  const { errno = 0, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno)?.[1] ?? message;
}

/** Names the file, which the system's error for a read or a write does not. */
export class FileError extends Error {
  override readonly name = 'FileError';
  readonly code: string;

  constructor(file: string, verb: 'read' | 'written', cause: unknown) {
    const code = errorCode(cause) ?? 'EIO';
    super(`${file} cannot be ${verb}: ${code === 'EISDIR' ? 'it is a folder' : causeOf(cause)}.`, { cause });
    this.code = code;
  }
}

export const isFolder = (place: string): boolean => existsSync(place) && statSync(place).isDirectory();

/** Node's recursive `mkdir` never returns where a folder exists but takes no entries, as /proc or a deleted one. */
export function makeFolder(dir: string, mode?: number): void {
  if (isFolder(dir)) return;
  const parent = path.dirname(dir);
  if (parent !== dir && !existsSync(parent)) makeFolder(parent, mode);
  try {
    mkdirSync(dir, { mode });
  } catch (error) {
    // Another process may have made it meanwhile.
    if (!isFolder(dir)) throw new FileError(dir, 'written', error);
  }
}

/** Opens a file that only its owner can read, and makes its folder if that is missing. */
export function openPrivate(file: string, flags: 'a' | 'w'): number {
  try {
    return openSync(file, flags, 0o600);
  } catch {
    makeFolder(path.dirname(file), 0o700);
    return openSync(file, flags, 0o600);
  }
}

export function readIfPresent(file: string): Buffer | undefined {
  try {
    return readFileSync(file);
  } catch (error) {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return undefined;
    throw new FileError(file, 'read', error);
  }
}

/** A file's new name outlives a power cut only once its folder is synced. Windows cannot sync one. */
function syncFolder(dir: string): void {
  if (process.platform === 'win32') return;
  const descriptor = openSync(dir, 'r');
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Writes a file that only its owner can read. A reader, or a crash, finds the old text or the new and never a part. */
export function writePrivate(file: string, text: string, { durable = true } = {}): void {
  const draft = `${file}.${process.pid}.tmp`;
  try {
    const descriptor = openPrivate(draft, 'w');
    try {
      writeFileSync(descriptor, text);
      if (durable) fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
    renameSync(draft, file);
    if (durable) syncFolder(path.dirname(file));
  } catch (error) {
    if (existsSync(draft)) rmSync(draft);
    throw error instanceof FileError ? error : new FileError(file, 'written', error);
  }
}
