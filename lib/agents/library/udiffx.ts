import path from 'node:path';
import { fail, messageOf } from '../errors.ts';
import { Results } from '../lua/vm.ts';
import { applyHunks } from '../syntax/edits.ts';
import { linesOf } from '../syntax/fences.ts';
import { findTags, type Tag } from '../syntax/tags.ts';
import { kindOf } from '../target.ts';
import { settings, text } from '../values.ts';
import { readExactly } from '../workspace/file-info.ts';
import { isWithin, realPlace, type Workspace } from '../workspace/workspace.ts';
import { editing } from '../workspace/writes.ts';
import { type ApiModule, define, extrude } from './define.ts';
import { append, inTurn, onMatches, save } from './file/access.ts';
import { transfer, trash } from './file/writing.ts';

const INSTRUCTION = `## How to change files

Put every change to files inside one <FILE_CHANGES> element, and write nothing else inside it. Paths are relative to
the project's folder. Use each directive as often as you need, and one directive for each file:

<FILE_CHANGES>
<FILE_NEW file_path="path/of/new.txt">
The whole content of the file.
</FILE_NEW>
<FILE_APPEND file_path="path/of/log.txt">
Lines to add at the end.
</FILE_APPEND>
<FILE_PATCH file_path="path/of/old.txt">
@@
 a line that stays
-a line to remove
+a line to add
 another line that stays
</FILE_PATCH>
<FILE_COPY from_path="a.txt" to_path="b.txt" />
<FILE_RENAME from_path="c.txt" to_path="d.txt" />
<FILE_DELETE file_path="e.txt" />
</FILE_CHANGES>

In a patch, each hunk starts with a line that holds only @@, with no line numbers. Every other line starts with a
space, - or +. Copy the lines that stay and the lines to remove exactly, and give enough of them to match one place
only. Put the hunks in the order of the file.
`;

const KINDS: Record<string, string> = {
  FILE_NEW: 'New',
  FILE_APPEND: 'Append',
  FILE_PATCH: 'Patch',
  FILE_COPY: 'Copy',
  FILE_RENAME: 'Rename',
  FILE_DELETE: 'Delete',
};

/** Without the line break after the opening tag, or a fence around the whole. */
function bodyOf({ content }: Tag): string {
  const lines = linesOf(content.trim());
  const isFenced = lines.length > 1 && lines[0]?.startsWith('```') && /^`{3,}$/.test(lines.at(-1) ?? '');
  return isFenced ? lines.slice(1, -1).join('') : content.replace(/^\r?\n/, '');
}

/** Gives the hunks that do not fit. A file with any such is left as it was. */
async function apply(directive: Tag, base: string, workspace: Workspace): Promise<string[]> {
  const at = (attribute: string): string => {
    const given = directive.attrs?.[attribute] || fail(`${directive.tag} has no ${attribute}`);
    const file = path.resolve(base, given);
    return isWithin(realPlace(file), base) ? file : fail(`${given} is outside ${base}`);
  };
  const kind = KINDS[directive.tag];
  if (kind === 'Copy' || kind === 'Rename') {
    await transfer(workspace, kind === 'Copy' ? 'copy' : 'move', { source: at('from_path'), dest: at('to_path') });
    return [];
  }
  const file = at('file_path');
  if (kind === 'Delete' && !(await trash(workspace, file))) fail(`there is no file ${file}`);
  if (kind === 'New') await save(workspace, file, bodyOf(directive));
  if (kind === 'Append') append(workspace, file, bodyOf(directive));
  if (kind !== 'Patch') return [];
  return editing(realPlace(file), async () => {
    const { content, missed } = applyHunks(kindOf(file) ? await readExactly(file) : '', bodyOf(directive));
    if (missed.length === 0) await save(workspace, file, content);
    return missed;
  });
}

async function itemOf(directive: Tag, base: string, workspace: Workspace): Promise<{ success: boolean }> {
  const item = { file_path: directive.attrs?.file_path ?? directive.attrs?.to_path ?? '', kind: KINDS[directive.tag] };
  const cause = 'its lines are not in the file';
  const fault = await apply(directive, base, workspace).then(
    (missed) =>
      missed.length > 0 && {
        error_msg: `A hunk does not fit: ${cause}. The file is unchanged.`,
        error_hunks: missed.map((hunk_body) => ({ hunk_body, cause })),
      },
    (error) => ({ error_msg: messageOf(error) }),
  );
  return { ...item, ...fault, success: !fault };
}

export const udiffx: ApiModule = {
  file_changes_instruction: define({}, () => INSTRUCTION),
  apply_file_changes: define(
    { content: text, base_dir: text.nullish(), options: settings({ extrude }) },
    async ({ content, base_dir, options }, { workspace }) => {
      const base = realPlace(workspace.resolve(base_dir || '.'));
      const { tags, rest } = findTags(content, ['FILE_CHANGES'], 1);
      const items: { success: boolean }[] = [];
      for (const directive of findTags(tags[0]?.content ?? '', Object.keys(KINDS)).tags)
        items.push(await itemOf(directive, base, workspace));
      const fail_count = items.filter(({ success }) => !success).length;
      const counts = { total_count: items.length, success_count: items.length - fail_count, fail_count };
      return new Results({ success: fail_count === 0, ...counts, items }, options.extrude && rest);
    },
  ),
  load_files_context: onMatches(async (matches) => {
    const blocks = await inTurn(matches, async ({ file, shown }) => {
      const content = await readExactly(file);
      return `<FILE_CONTENT path="${shown}">\n${content}${content.endsWith('\n') ? '' : '\n'}</FILE_CONTENT>\n`;
    });
    return blocks.join('\n') || undefined;
  }),
};
