import { accessSync, appendFileSync, chmodSync, constants, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { copyFile, cp, rename, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { newId } from '../../host/crypto.ts';
import { errorCode, makeFolder } from '../../host/files.ts';
import { fail } from '../errors.ts';
import { SMALL_FILE_BYTES } from './file-info.ts';

export const DRAFT_SUFFIX = '.aip-draft';

const unfinished = new Set<Draft>();
process.on('exit', () => {
  for (const draft of unfinished) draft.discard();
});

/** The next content of a file or folder, made beside it and renamed over it, so that nobody ever finds a part. */
export class Draft {
  readonly path: string;
  readonly #target: string;

  constructor(target: string) {
    makeFolder(path.dirname(target));
    this.#target = target;
    this.path = path.join(path.dirname(target), `.${newId()}${DRAFT_SUFFIX}`);
    unfinished.add(this);
  }

  publish(): void {
    renameSync(this.path, this.#target);
    unfinished.delete(this);
  }

  /** Replacing a file makes ext4 write the new one out first, which must not hold up other inputs. */
  async publishLater(): Promise<void> {
    await rename(this.path, this.#target);
    unfinished.delete(this);
  }

  discard(): void {
    if (unfinished.delete(this)) rmSync(this.path, { recursive: true, force: true });
  }
}

async function withDraft(target: string, fill: (draft: string) => Promise<void>): Promise<void> {
  const draft = new Draft(target);
  try {
    await fill(draft.path);
    await draft.publishLater();
  } finally {
    draft.discard();
  }
}

/** The permissions that a file's next content inherits. Renaming would otherwise get round a read-only file. */
export function modeToKeep(file: string): number | undefined {
  const present = statSync(file, { throwIfNoEntry: false });
  if (!present) return undefined;
  if (!present.isFile()) fail(`${file} is ${present.isDirectory() ? 'a folder' : 'not a plain file'}`);
  accessSync(file, constants.W_OK);
  return present.mode & 0o777;
}

export function writeWhole(file: string, content: string | Uint8Array, newMode?: number): Promise<void> {
  const kept = modeToKeep(file);
  return withDraft(file, async (draft) => {
    await (content.length <= SMALL_FILE_BYTES ? writeFileSync : writeFile)(draft, content, { mode: kept ?? newMode });
    if (kept !== undefined) chmodSync(draft, kept);
  });
}

const lastEdits = new Map<string, Promise<unknown>>();

/** Inputs that read a file in order to rewrite it take turns, or one would undo another's change. */
export function editing<Result>(file: string, edit: () => Promise<Result>): Promise<Result> {
  const turn = (lastEdits.get(file) ?? Promise.resolve()).then(edit, edit);
  lastEdits.set(file, turn);
  return turn.finally(() => lastEdits.get(file) === turn && lastEdits.delete(file));
}

export const copyWhole = (source: string, file: string): Promise<void> =>
  withDraft(file, (draft) => copyFile(source, draft));

/** In one uninterrupted call, so that neither another input nor Ctrl-C can cut into it. */
export function appendWhole(file: string, content: string | Uint8Array): void {
  makeFolder(path.dirname(file));
  appendFileSync(file, content);
}

export async function moveWhole(source: string, target: string): Promise<void> {
  makeFolder(path.dirname(target));
  try {
    renameSync(source, target);
  } catch (error) {
    if (errorCode(error) !== 'EXDEV') throw error;
    await withDraft(target, (draft) => cp(source, draft, { recursive: true, verbatimSymlinks: true }));
    await rm(source, { recursive: true });
  }
}
