import { lstatSync } from 'node:fs';
import { join, relative } from 'node:path';
import { makeFolder } from '../../../host/files.ts';
import { fail } from '../../errors.ts';
import { Results } from '../../lua/vm.ts';
import { applySearchBlocks, hasSearchBlocks } from '../../syntax/edits.ts';
import { endWithOneNewline, trimEnd, trimStart } from '../../syntax/spacing.ts';
import { kindOf } from '../../target.ts';
import { flag, settings, text } from '../../values.ts';
import { type FileInfo, fileInfo, normalise, readBytes, readExactly } from '../../workspace/file-info.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { copyWhole, editing, moveWhole } from '../../workspace/writes.ts';
import { type ApiFunction, type ApiModule, define } from '../define.ts';
import { append, save, writtenInfo } from './access.ts';

let deletions = 0;

/** Moves a file to `.aipack/.trash`, from where it can be had back. False if it is not there. */
export async function trash(workspace: Workspace, given: string): Promise<boolean> {
  const file = workspace.removable(given);
  const found = lstatSync(file, { throwIfNoEntry: false });
  if (!found) return false;
  if (found.isDirectory()) fail(`${given} is a folder`);
  const bin = join(workspace.aipackDir, '.trash', `${workspace.sessionId}-${++deletions}`);
  await moveWhole(file, join(bin, relative(workspace.dir, file)));
  return true;
}

export async function transfer(
  workspace: Workspace,
  how: 'copy' | 'move',
  { source, dest, overwrite }: { source: string; dest: string; overwrite?: boolean | null },
): Promise<FileInfo> {
  const from = how === 'move' ? workspace.removable(source) : workspace.resolve(source);
  const to = workspace.writable(dest);
  if (!kindOf(from)) fail(`there is no file ${from}`);
  if (how === 'copy' && kindOf(from) === 'folder') fail(`${source} is a folder`);
  if (kindOf(to) && !overwrite) fail(`${dest} already exists`);
  await (how === 'move' ? moveWhole(from, to) : copyWhole(from, to));
  return writtenInfo(to, workspace);
}

const transferring = (how: 'copy' | 'move'): ApiFunction =>
  define({ source: text, dest: text, options: settings({ overwrite: flag }) }, ({ options, ...ends }, { workspace }) =>
    transfer(workspace, how, { ...ends, ...options }),
  );

export const writing: ApiModule = {
  save: define(
    {
      path: text,
      content: text,
      options: settings({ trim_start: flag, trim_end: flag, single_trailing_newline: flag }),
    },
    ({ path, content, options }, { workspace }) => {
      const started = options.trim_start ? trimStart(content) : content;
      const ended = options.trim_end ? trimEnd(started) : started;
      return save(workspace, path, options.single_trailing_newline ? endWithOneNewline(ended) : ended);
    },
  ),
  append: define({ path: text, content: text }, ({ path, content }, { workspace }) => append(workspace, path, content)),
  ensure_dir: define({ path: text }, ({ path }, { workspace }) => {
    if (workspace.kindAt(path) === 'file') fail(`${path} is a file`);
    if (workspace.kindAt(path)) return false;
    makeFolder(workspace.writable(path));
    return true;
  }),
  ensure_exists: define(
    { path: text, content: text.nullish(), options: settings({ content_when_empty: flag }) },
    ({ path, content, options }, { workspace }) => {
      const file = workspace.resolve(path);
      return editing(file, async () => {
        const isWanting = !kindOf(file) || (options.content_when_empty && `${await readBytes(file)}`.trim() === '');
        if (isWanting) await save(workspace, path, content ?? '');
        return fileInfo(file, normalise(path));
      });
    },
  ),
  delete: define({ path: text }, ({ path }, { workspace }) => trash(workspace, path)),
  copy: transferring('copy'),
  move: transferring('move'),
  save_changes: define({ path: text, changes: text }, ({ path, changes }, { workspace }) => {
    const file = workspace.writable(path);
    return editing(file, async () => {
      const { content, ...report } =
        hasSearchBlocks(changes) && kindOf(file)
          ? applySearchBlocks(await readExactly(file), changes)
          : { content: changes, changed_count: 1 };
      return new Results(await save(workspace, path, content), report);
    });
  }),
};
