import { existsSync, readFileSync, statSync } from 'node:fs';
import { type Issue, isError } from '../../format/issues.ts';
import { LIMITS } from '../../format/limits.ts';
import { readText } from '../../format/read/text.ts';
import { paint, plain } from '../output.ts';

const EXCERPT_WIDTH = 72;

const linesByFile = new Map<string, string[]>();

function readLines(file: string): string[] {
  const stats = existsSync(file) ? statSync(file) : undefined;
  if (!linesByFile.has(file) && stats?.isFile() && stats.size <= LIMITS.skillMdBytes)
    linesByFile.set(file, readText(readFileSync(file))?.split('\n') ?? []);
  return linesByFile.get(file) ?? [];
}

/** The issue's line, with a mark under its column. */
function excerpt({ path, line, column }: Issue): string[] {
  const written = readLines(path)[line - 1]?.replaceAll('\t', ' ');
  if (!written?.trim()) return [];
  const from = column < EXCERPT_WIDTH ? 0 : column - EXCERPT_WIDTH / 2;
  const before = plain((from > 0 ? '…' : '') + written.slice(from, column - 1));
  const after =
    plain(written.slice(column - 1, from + EXCERPT_WIDTH)) + (written.length > from + EXCERPT_WIDTH ? '…' : '');
  const gutter = (label: string): string => paint('dim', `${label.padStart(6)} | `);
  return [gutter(String(line)) + before + after, `${gutter('')}${' '.repeat(before.length)}^`];
}

export function issueView(issue: Issue): string {
  const { path, line, column, kind, message, location } = issue;
  const label = isError(issue) ? paint('red', 'error') : paint('yellow', 'warning');
  // An issue with a file or a folder as a whole is given the first place in it.
  const hasPlace = line > 1 || column > 1 || location !== undefined;
  const head = `${paint('bold', plain(hasPlace ? `${path}:${line}:${column}` : path))} ${label} ${paint('dim', kind)}`;
  return [head, `  ${plain(message)}`, ...(hasPlace ? excerpt(issue) : []), ''].join('\n');
}

const counted = (count: number, noun: string): string[] =>
  count > 0 ? [`${count} ${noun}${count > 1 ? 's' : ''}`] : [];

export function verdictView(dir: string, issues: readonly Issue[]): string {
  const errors = issues.filter(isError).length;
  const counts = [...counted(errors, 'error'), ...counted(issues.length - errors, 'warning')].join(', ');
  return `${errors > 0 ? paint('red', 'INVALID') : paint('green', 'VALID')}: ${plain(dir)}${counts && ` (${counts})`}`;
}
