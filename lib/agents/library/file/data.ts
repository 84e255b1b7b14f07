import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import * as z from 'zod';
import { own } from '../../../format/values.ts';
import { type CsvOptions, csvOptions } from '../../syntax/csv-options.ts';
import { parseJsonLines, parseLooseJson } from '../../syntax/json.ts';
import { parseToml } from '../../syntax/toml.ts';
import { kindOf } from '../../target.ts';
import { anything, isEmptyTable, list, record, text, toJson } from '../../values.ts';
import { type FileInfo, readBytes } from '../../workspace/file-info.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { type ApiFunction, type ApiModule, define, document } from '../define.ts';
import { append, parsed, save } from './access.ts';
import { spansOf } from './reading.ts';

const csv = () => import('../../syntax/csv.ts');
/** A file may well be opened in a spreadsheet. */
const options = csvOptions.transform((given) => ({ ...given, escape_formulas: given.escape_formulas ?? true }));
const row = list(z.unknown());
const sheet = z.preprocess(
  (given) => (Array.isArray(given) || isEmptyTable(given) ? { rows: given, isBare: true } : given),
  z.object({ headers: list(text).nullish(), rows: list(row).nullish(), isBare: z.boolean().optional() }),
);

const loader = (parse: (source: string) => unknown): ApiFunction =>
  document(
    define({ path: text.nullish() }, ({ path }, { workspace }) =>
      typeof path === 'string' ? parsed(workspace, path, parse) : undefined,
    ),
  );

const jsonLines = (values: readonly unknown[]): string => values.map((value) => `${toJson(value)}\n`).join('');

const PEEK_BYTES = 4096;

/** How a file starts, and whether its last line lacks a line end. */
function peek(file: string): { start: string; isOpenEnded: boolean } {
  if (kindOf(file) !== 'file') return { start: '', isOpenEnded: false };
  const descriptor = openSync(file, 'r');
  const textAt = (position: number): string => {
    const bytes = Buffer.alloc(PEEK_BYTES);
    return bytes.toString('utf8', 0, readSync(descriptor, bytes, { position }));
  };
  try {
    return {
      start: textAt(0),
      isOpenEnded: /[^\r\n\uFEFF]$/.test(textAt(Math.max(0, fstatSync(descriptor).size - 3))),
    };
  } finally {
    closeSync(descriptor);
  }
}

/** Records start on a line of their own, even in a file that an editor saved with no last line end. */
function appendRecords(workspace: Workspace, given: string, linesFor: (start: string) => string): FileInfo {
  const { start, isOpenEnded } = peek(workspace.writable(given));
  return append(workspace, given, (isOpenEnded ? '\n' : '') + linesFor(start));
}

async function appendCsv(
  workspace: Workspace,
  given: string,
  rows: unknown[][],
  chosen: CsvOptions,
): Promise<FileInfo> {
  const { dialectOf, formatTable } = await csv();
  return appendRecords(workspace, given, (start) => formatTable(rows, dialectOf(start, chosen)));
}

export const data: ApiModule = {
  load_json: loader(parseLooseJson),
  load_ndjson: loader(parseJsonLines),
  load_toml: loader(parseToml),
  load_yaml: loader(async (source) => (await import('../yaml.ts')).parseYaml(source)),
  append_json_line: document(
    define({ path: text, value: anything }, ({ path, value }, { workspace }) =>
      appendRecords(workspace, path, () => jsonLines([value])),
    ),
  ),
  append_json_lines: document(
    define({ path: text, values: row }, ({ path, values }, { workspace }) =>
      appendRecords(workspace, path, () => jsonLines(values)),
    ),
  ),

  load_csv: define({ path: text, options }, ({ path, options }, { workspace }) =>
    parsed(workspace, path, async (source) => (await csv()).parseTable(source, options)),
  ),
  load_csv_headers: define({ path: text, options }, ({ path, options }, { workspace }) =>
    parsed(workspace, path, async (source) => (await csv()).parseTable(source, options).headers),
  ),
  csv_row_spans: define({ path: text }, async ({ path }, { workspace }) => {
    const bytes = await readBytes(workspace.resolve(path));
    return spansOf(bytes, (await csv()).recordEnds(bytes));
  }),
  save_as_csv: define({ path: text, sheet, options }, async ({ path, sheet, options }, { workspace }) => {
    const rows = sheet.rows ?? [];
    const headers = sheet.isBare && options.has_header ? rows.shift()?.map(String) : sheet.headers;
    return save(workspace, path, (await csv()).formatTable(rows, options, headers));
  }),
  save_records_as_csv: define(
    { path: text, records: list(record(z.record(z.string(), z.unknown()))), keys: list(text), options },
    async ({ path, records, keys, options }, { workspace }) => {
      const rows = records.map((each) => keys.map((key) => own(each, key)));
      return save(workspace, path, (await csv()).formatTable(rows, options, keys));
    },
  ),
  append_csv_row: define({ path: text, values: row, options }, ({ path, values, options }, { workspace }) =>
    appendCsv(workspace, path, [values], options),
  ),
  append_csv_rows: define({ path: text, rows: list(row), options }, ({ path, rows, options }, { workspace }) =>
    appendCsv(workspace, path, rows, options),
  ),
};
