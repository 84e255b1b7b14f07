import { fail, messageOf } from '../../errors.ts';
import { flag, settings, text, texts } from '../../values.ts';
import { type FileInfo, fileInfo, readSource } from '../../workspace/file-info.ts';
import { findFiles } from '../../workspace/globs.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { appendWhole, writeWhole } from '../../workspace/writes.ts';
import { type ApiFunction, define } from '../define.ts';

/** A file that was written is named by its whole path. */
export const writtenInfo = (file: string, workspace: Workspace): FileInfo => fileInfo(file, workspace.shown(file));

export async function save(workspace: Workspace, given: string, content: string | Buffer): Promise<FileInfo> {
  const file = workspace.writable(given);
  await writeWhole(file, content);
  return writtenInfo(file, workspace);
}

export function append(workspace: Workspace, given: string, content: string | Buffer): FileInfo {
  const file = workspace.writable(given);
  appendWhole(file, content);
  return writtenInfo(file, workspace);
}

/** Reads a file for a parser, and names it in the parser's errors. */
export async function parsed<Result>(
  workspace: Workspace,
  given: string,
  parse: (source: string) => Result | Promise<Result>,
): Promise<Result> {
  const source = await readSource(workspace.resolve(given));
  try {
    return await parse(source);
  } catch (error) {
    return fail(`${given}: ${messageOf(error)}`);
  }
}

export interface Match {
  file: string;
  shown: string;
}

/** A function of `(globs, {base_dir, absolute})`. */
export const onMatches = (act: (matches: Match[]) => unknown): ApiFunction =>
  define(
    { globs: texts, options: settings({ base_dir: text.nullish(), absolute: flag }) },
    async ({ globs, options }, { workspace }) => {
      const from = workspace.resolve(options.base_dir ?? '.');
      const shown = (file: string): string =>
        options.absolute ? workspace.shown(file) : workspace.shownFrom(file, from);
      return act((await findFiles(workspace, globs, from)).map((file) => ({ file, shown: shown(file) })));
    },
  );

/** One at a time, since a long list would run out of file descriptors. */
export async function inTurn<Result>(
  matches: readonly Match[],
  read: (match: Match) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const match of matches) results.push(await read(match));
  return results;
}
