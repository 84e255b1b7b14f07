import { fail } from '../errors.ts';
import { linesOf, withoutLineEnd } from './fences.ts';

// The two forms in which a model edits a file. Models write LF, and the file keeps the line ends that it has.

const lineEndOf = (content: string): string => (content.includes('\r\n') ? '\r\n' : '\n');

export const hasSearchBlocks = (changes: string): boolean => /^<<<<<<< SEARCH\s*$/m.test(changes);

function searchBlocks(changes: string): { search: string[]; replace: string[] }[] {
  const blocks: { search: string[]; replace: string[] }[] = [];
  let side: 'search' | 'replace' | undefined;
  for (const [index, line] of changes.split(/\r?\n/).entries()) {
    const marker = line.trimEnd();
    if (!side && marker === '<<<<<<< SEARCH') {
      blocks.push({ search: [], replace: [] });
      side = 'search';
    } else if (side === 'search' && marker === '=======') side = 'replace';
    else if (side === 'replace' && marker === '>>>>>>> REPLACE') side = undefined;
    else if (side) blocks.at(-1)?.[side].push(line);
    else if (marker) fail(`line ${index + 1} of the changes is outside any SEARCH/REPLACE block`);
  }
  return side ? fail('the last SEARCH/REPLACE block is not closed') : blocks;
}

interface Replaced {
  content: string;
  changed_count: number;
  failed_changes?: { search: string; replace: string; reason: string }[];
}

export function applySearchBlocks(original: string, changes: string): Replaced {
  const result: Replaced = { content: original, changed_count: 0 };
  const lineEnd = lineEndOf(original);
  for (const block of searchBlocks(changes)) {
    const [search, replace] = [block.search.join(lineEnd), block.replace.join(lineEnd)];
    if (search ? result.content.includes(search) : result.content.trim() === '') {
      result.content = result.content.replace(search, () => replace);
      result.changed_count++;
    } else {
      result.failed_changes ??= [];
      result.failed_changes.push({ search, replace, reason: 'The search text is not in the file.' });
    }
  }
  return result;
}

function hunksOf(patch: string): string[][] {
  const hunks: string[][] = [[]];
  for (const line of patch.split(/\r?\n/)) {
    if (line.startsWith('@@')) hunks.push([]);
    else if (!line.startsWith('\\')) hunks.at(-1)?.push(line);
  }
  // What comes before the first `@@` names the files.
  return hunks
    .slice(hunks.length > 1 ? 1 : 0)
    .map((hunk) => hunk.slice(0, hunk.findLastIndex(Boolean) + 1))
    .filter((hunk) => hunk.length > 0);
}

const bodyOf = (line: string): string => line.replace(/^[-+ ]/, '');

/** An exact match wins over one that differs in white space, and one after the last hunk over one before it. */
function locate(lines: readonly string[], wanted: readonly string[], after: number): number | undefined {
  if (wanted.length === 0) return lines.length;
  for (const form of [withoutLineEnd, (line: string) => line.trim()]) {
    const [have, want] = [lines.map(form), wanted.map(form)];
    const starts = [...have.keys()].filter((at) => want.every((line, offset) => have[at + offset] === line));
    if (starts.length > 0) return starts.find((at) => at >= after) ?? starts[0];
  }
  return undefined;
}

/** Applies a unified diff by its context alone, since models get line numbers wrong. */
export function applyHunks(original: string, patch: string): { content: string; missed: string[] } {
  const lineEnd = lineEndOf(original);
  const isEnded = original === '' || original.endsWith('\n');
  let lines = linesOf(isEnded ? original : original + lineEnd);
  const missed: string[] = [];
  let after = 0;
  for (const hunk of hunksOf(patch)) {
    const start = locate(lines, hunk.filter((line) => !line.startsWith('+')).map(bodyOf), after);
    if (start === undefined) {
      missed.push(hunk.join('\n'));
      continue;
    }
    let end = start;
    const replacement = hunk.flatMap((line) => {
      if (line.startsWith('+')) return [bodyOf(line) + lineEnd];
      end++;
      return line.startsWith('-') ? [] : lines.slice(end - 1, end);
    });
    lines = [...lines.slice(0, start), ...replacement, ...lines.slice(end)];
    after = start + replacement.length;
  }
  return { content: isEnded ? lines.join('') : withoutLineEnd(lines.join('')), missed };
}
