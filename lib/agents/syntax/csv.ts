import { type Options, parse } from 'csv-parse/sync';
import { stringify } from 'csv-stringify/sync';
import { own, readNumber } from '../../format/values.ts';
import { quote } from '../../format/wording.ts';
import { fail } from '../errors.ts';
import { isTable, toJson } from '../values.ts';
import type { CsvOptions } from './csv-options.ts';

const marksOf = (options: CsvOptions): Record<'delimiter' | 'quote' | 'escape', string> => ({
  delimiter: options.delimiter ?? ',',
  quote: options.quote ?? '"',
  escape: options.escape ?? options.quote ?? '"',
});

const parserOptions = (options: CsvOptions): Options => ({
  bom: true,
  ...marksOf(options),
  comment: options.comment ?? undefined,
  comment_no_infix: true,
  trim: options.trim_fields ?? false,
  skip_empty_lines: options.skip_empty_lines ?? true,
  record_delimiter: ['\r\n', '\n', '\r'],
  relax_column_count: true,
  relax_quotes: true,
});

/** A spreadsheet would run such a cell, unless a `'` comes first. */
const isFormula = (cell: string): boolean => /^'*[=+\-@\t\r]./s.test(cell) && readNumber(cell) === undefined;

export function parseRows(source: string, options: CsvOptions): string[][] {
  const rows = parse(source, parserOptions(options));
  if (!options.escape_formulas) return rows;
  return rows.map((row) =>
    row.map((cell) => (cell.startsWith("'") && isFormula(cell.slice(1)) ? cell.slice(1) : cell)),
  );
}

const FIRST_RECORD = /^\s*((?:"[^"]*"|[^"\r\n]+)*)/;
const EXCEL_SEPARATOR = /^\uFEFF?sep=(.)(?:\r\n?|\n)/i;

function delimiterIn(header: string): string {
  const count = (mark: string): number => header.split(mark).length - 1;
  const [best = ',', next = ''] = [',', ';', '\t'].sort((a, b) => count(b) - count(a));
  if (count(best) > 0 && count(best) === count(next))
    fail(
      `the header could be split at ${JSON.stringify(best)} or at ${JSON.stringify(next)}. Give the option delimiter`,
    );
  return best;
}

/** Where the options do not say, the header does: spreadsheets save semicolons or tabs, and people type `a, b`. */
export function dialectOf(source: string, options: CsvOptions): CsvOptions {
  const header = options.has_header === false ? '' : (FIRST_RECORD.exec(source)?.[1] ?? '').replace(/"[^"]*"/g, '""');
  const delimiter = options.delimiter ?? EXCEL_SEPARATOR.exec(source)?.[1] ?? delimiterIn(header);
  const later = header.split(delimiter).slice(1);
  const isSpaced = later.length > 0 && later.every((cell) => cell.startsWith(' '));
  return { ...options, delimiter, trim_fields: options.trim_fields ?? isSpaced };
}

const filledCells = (row: readonly string[]): number => row.filter((cell) => cell.trim()).length;

function refuseTitle([first = [], ...body]: readonly string[][]): void {
  const [title = ''] = first;
  if (title.trim() && filledCells(first) === 1 && body.some((row) => filledCells(row) > 1))
    fail(
      `the first line, ${quote(title)}, names one column, and later lines have more. Remove it if it is a title, or give the option has_header`,
    );
}

export function parseTable(
  source: string,
  options: CsvOptions,
): { _type: string; headers: string[]; rows: string[][] } {
  const all = parseRows(source.replace(EXCEL_SEPARATOR, ''), dialectOf(source, options));
  const rows = options.skip_empty_lines === false ? all : all.filter((row) => filledCells(row) > 0);
  if (typeof options.has_header !== 'boolean') refuseTitle(rows);
  const hasHeader = options.has_header ?? true;
  const keys = new Map(Object.entries(options.header_labels ?? {}).map(([key, label]) => [label, key]));
  const headers = hasHeader ? (rows.shift() ?? []) : [];
  return { _type: 'CsvContent', headers: headers.map((label) => keys.get(label) ?? label), rows };
}

/** The byte at which each record's line ends, with its line end. */
export function recordEnds(bytes: Buffer): number[] {
  const ends: number[] = [];
  const options = dialectOf(bytes.toString(), { skip_empty_lines: false });
  parse(bytes, { ...parserOptions(options), on_record: (_, at) => void ends.push(at.bytes) });
  return ends;
}

/** What a reader would take for a sign of the dialect, in a file's first line. */
const DIALECT_MARKS = /[,;\t]|^\s|^sep=/i;

/** Without a line end. */
export function formatRow(values: readonly unknown[], options: CsvOptions, isFirst = false): string {
  const cells = values
    .map((value) => (Array.isArray(value) || isTable(value) ? toJson(value) : String(value ?? '')))
    .map((cell) => (options.escape_formulas && isFormula(cell) ? `'${cell}` : cell));
  // A lone empty cell would otherwise be an empty line, which readers skip.
  const quoted_match = [/\r/, ...(cells.length === 1 ? [/^$/] : []), ...(isFirst ? [DIALECT_MARKS] : [])];
  return stringify([cells], { ...marksOf(options), eof: false, quoted_match });
}

export function formatTable(rows: readonly unknown[][], options: CsvOptions, keys?: readonly string[] | null): string {
  const labels = keys?.map((key) => own(options.header_labels ?? {}, key) ?? key);
  const head = labels?.length && !options.skip_header_row ? [labels] : [];
  return [...head, ...rows].map((values, index) => `${formatRow(values, options, index === 0)}\n`).join('');
}
