import { type Options, parse } from 'csv-parse/sync';
import { stringify } from 'csv-stringify/sync';
import { own, readNumber } from '../../format/values.ts';
import { fail } from '../errors.ts';
import { isTable, toJson } from '../values.ts';
import type { CsvOptions } from './csv-options.ts';

const parserOptions = (options: CsvOptions): Options => ({
  bom: true,
  delimiter: options.delimiter ?? ',',
  quote: options.quote ?? '"',
  escape: options.escape ?? options.quote ?? '"',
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

export function parseTable(
  source: string,
  options: CsvOptions,
): { _type: string; headers: string[]; rows: string[][] } {
  const rows = parseRows(source, options);
  const hasHeader = options.has_header ?? true;
  const [first = '', ...others] = rows[0] ?? [];
  const separator = /[;\t]/.exec(first)?.[0];
  if (hasHeader && separator && others.length === 0 && !options.delimiter)
    fail(`line 1 is split by ${JSON.stringify(separator)}, not by commas. Give the option delimiter`);
  const keys = new Map(Object.entries(options.header_labels ?? {}).map(([key, label]) => [label, key]));
  const headers = hasHeader ? (rows.shift() ?? []) : [];
  return { _type: 'CsvContent', headers: headers.map((label) => keys.get(label) ?? label), rows };
}

/** The byte at which each record's line ends, with its line end. */
export function recordEnds(bytes: Buffer): number[] {
  const ends: number[] = [];
  parse(bytes, { ...parserOptions({ skip_empty_lines: false }), on_record: (_, at) => void ends.push(at.bytes) });
  return ends;
}

/** Without a line end. */
export function formatRow(values: readonly unknown[], options: CsvOptions): string {
  const cells = values
    .map((value) => (Array.isArray(value) || isTable(value) ? toJson(value) : String(value ?? '')))
    .map((cell) => (options.escape_formulas && isFormula(cell) ? `'${cell}` : cell));
  const quote = options.quote ?? '"';
  const marks = { delimiter: options.delimiter ?? ',', quote, escape: options.escape ?? quote };
  // A lone empty cell would otherwise be an empty line, which readers skip.
  return stringify([cells], { ...marks, eof: false, quoted_match: cells.length === 1 ? /^$|\r/ : /\r/ });
}

export const labelsOf = (keys: readonly string[], { header_labels }: CsvOptions): string[] =>
  keys.map((key) => own(header_labels ?? {}, key) ?? key);
