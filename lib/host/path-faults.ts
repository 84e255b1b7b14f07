import { accessSync, constants, existsSync, mkdtempSync, rmdirSync } from 'node:fs';
import path from 'node:path';
import { causeOf, isFolder } from './files.ts';

// Each says why a path that a user gave would not do, if so, and leaves nothing behind.

/** For a folder that is written in, and made if need be. */
export function folderFault(dir: string): string | undefined {
  let nearest = path.resolve(dir);
  while (!existsSync(nearest) && nearest !== path.dirname(nearest)) nearest = path.dirname(nearest);
  if (!isFolder(nearest)) return `${nearest} is a file, not a folder`;
  try {
    // Permissions do not tell: some folders refuse even root.
    rmdirSync(mkdtempSync(path.join(nearest, '.aip-')));
    return undefined;
  } catch (error) {
    return `nothing can be written in ${nearest}: ${causeOf(error)}`;
  }
}

function accessFault(file: string, mode: number, verb: string): string | undefined {
  if (isFolder(file)) return `${file} is a folder, not a file`;
  try {
    accessSync(file, mode);
    return undefined;
  } catch (error) {
    return `${file} cannot be ${verb}: ${causeOf(error)}`;
  }
}

export const readFault = (file: string): string | undefined =>
  existsSync(file) ? accessFault(file, constants.R_OK, 'read') : `${file} does not exist`;

export function writeFault(file: string): string | undefined {
  if (existsSync(file)) return accessFault(file, constants.W_OK, 'written');
  return /(^|[/\\])$/.test(file) ? 'it names no file' : folderFault(path.dirname(file));
}
