import { isSkipped, isSkippedFolder, sizeIssue } from '@/lib/format/files.ts';
import type { PublishRequest } from '@/lib/protocol/catalog/catalog.ts';

export interface Folder {
  /** By their paths inside it. */
  files: Map<string, File>;
  directories: string[];
}

function assertWithinLimits(files: ReadonlyMap<string, File>): void {
  const issue = sizeIssue(
    files.size,
    [...files.values()].reduce((sum, { size }) => sum + size, 0),
  );
  if (issue) throw new Error(issue.message);
}

/** From a folder picker, which reports no empty folders: `source` may be one, so it is taken to be there. */
export function pickedFolder(picked: readonly File[]): Folder {
  const inside = picked.map((file): [string, File] => [file.webkitRelativePath.replace(/^[^/]*\//, ''), file]);
  const files = new Map(inside.filter(([path]) => !isSkipped(path)));
  assertWithinLimits(files);
  return { files, directories: ['source'] };
}

/** A reader gives a folder's entries a batch at a time. */
async function* listEntries(directory: FileSystemDirectoryEntry): AsyncGenerator<FileSystemEntry> {
  const reader = directory.createReader();
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return;
    yield* batch;
  }
}

export async function droppedFolder([root, ...others]: readonly (FileSystemEntry | null)[]): Promise<Folder> {
  if (!root?.isDirectory || others.length > 0)
    throw new Error("Drop one folder: the skill's own, which holds SKILL.md.");
  const folder: Folder = { files: new Map(), directories: [] };
  const directories = [root];
  for (const directory of directories) {
    for await (const entry of listEntries(directory as FileSystemDirectoryEntry)) {
      const path = entry.fullPath.slice(root.fullPath.length + 1);
      if (entry.isDirectory) {
        if (!isSkippedFolder(entry.name)) directories.push(entry);
        if (path === 'source') folder.directories.push(path);
      } else if (!isSkipped(path)) {
        folder.files.set(
          path,
          await new Promise((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject)),
        );
        assertWithinLimits(folder.files);
      }
    }
  }
  return folder;
}

/** A browser sees no file modes, so a file that opens with `#!` is given its run bit. */
export async function toPublishRequest({ files, directories }: Folder): Promise<PublishRequest> {
  const uploads = [...files].map(async ([path, file]) => ({
    path,
    bytes_b64: (await file.bytes()).toBase64(),
    mode: (await file.slice(0, 2).text()) === '#!' ? 0o755 : 0o644,
  }));
  return { files: await Promise.all(uploads), directories };
}
