import { InvalidArgumentError } from 'commander';
import { isFolder } from '../host/files.ts';
import { folderFault, readFault, writeFault } from '../host/path-faults.ts';

/** A parser for a flag, so that a path that will not do is refused by its flag before anything starts. */
const checkedBy =
  (faultOf: (place: string) => string | undefined) =>
  (place: string): string => {
    const fault = faultOf(place);
    if (fault) throw new InvalidArgumentError(`${fault}.`);
    return place;
  };

export const fileToRead = checkedBy(readFault);
export const fileOrStdin = checkedBy((file) => (file === '-' ? undefined : readFault(file)));

const notStdout = (place: string): string | undefined =>
  place === '-' ? 'This is not written to standard output. For a file or folder of that name, give "./-"' : undefined;

export const fileToWrite = checkedBy((file) => notStdout(file) ?? writeFault(file));
export const folderToWrite = checkedBy((dir) => notStdout(dir) ?? folderFault(dir));
export const existingFolder = checkedBy((dir) => (isFolder(dir) ? undefined : 'There is no such folder'));
