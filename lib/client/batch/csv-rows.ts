import { CsvError, parse } from 'csv-parse/sync';
import { Refusal } from '../../engine/refusal.ts';
import type { Json, JsonObject, ValueType } from '../../format/values.ts';
import { didYouMean, quote, quoteAll } from '../../format/wording.ts';
import { readTyped } from '../../protocol/typed-text.ts';
import { type BatchFile, badBatch, type InputTypes, readRow } from './row.ts';
import { decimalMarksIn, type NumberStyle, plainNumber, refuseRounded } from './sheet-number.ts';

const DELIMITERS = [',', ';', '\t', '|'];
/** A title, a date or Excel's `sep=;` may come before the header. */
const HEADER_WITHIN = 20;
const TOTALS = /^((grand )?totals?|sum):?$/i;
const SUBTOTAL = /^sub[- ]?totals?:?$/i;
const FORMULA_ERROR = /^#(N\/A|(REF|VALUE|DIV\/0|NUM|NULL|SPILL|CALC|ERROR)!|NAME\?)$/;

interface Line {
  cells: string[];
  /** Where it ends, if a cell has several lines. */
  line: number;
}

interface Table {
  delimiter: string;
  header: string[];
  body: Line[];
}

const folded = (name: string): string =>
  name
    .normalize()
    .trim()
    .toLowerCase()
    .replace(/[\s_-]+/g, '_');

/** A column with exactly the input's name, or else those that differ from it only as headings do. */
function columnsFor(name: string, header: readonly string[]): number[] {
  const where = (matches: (cell: string) => boolean): number[] =>
    header.flatMap((cell, at) => (matches(cell) ? [at] : []));
  return header.includes(name) ? where((cell) => cell === name) : where((cell) => folded(cell) === folded(name));
}

/** With `most`, it is only looking for the header, and passes over what it cannot read. */
function parseLines(text: string, delimiter: string, most?: number): Line[] {
  const lines: Line[] = [];
  try {
    parse(text, {
      delimiter,
      to: most,
      trim: true,
      relax_column_count: true,
      relax_quotes: true,
      skip_records_with_error: most !== undefined,
      on_record(cells: string[], { lines: line }) {
        lines.push({ cells, line });
        return null;
      },
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    // With these options only a quote can be wrong. The parser names the line where it gave up, which may be the last.
    throw new Error(
      `The row at line ${(lines.at(-1)?.line ?? 0) + 1} has a cell that starts with a quote and does not end with one. Put quotes around the whole cell, and double those inside it`,
    );
  }
  return lines.filter(({ cells }) => cells.some(Boolean));
}

function tableWith(text: string, delimiter: string, names: string[]): Table | Error | undefined {
  const isHeader = ({ cells }: Line): boolean => names.every((name) => columnsFor(name, cells).length > 0);
  if (!parseLines(text, delimiter, HEADER_WITHIN).some(isHeader)) return undefined;
  try {
    const lines = parseLines(text, delimiter);
    const [header, ...body] = lines.slice(lines.findIndex(isHeader)) as [Line, ...Line[]];
    return { delimiter, header: header.cells, body };
  } catch (error) {
    return error as Error;
  }
}

/** The delimiter is the one that brings out a header with every input in it. */
function tableIn(text: string, file: string, names: string[]): Table {
  const fits = ({ header, body }: Table): boolean => body.every(({ cells }) => cells.length <= header.length);
  const found: (Table | Error | undefined)[] = [];
  for (const delimiter of DELIMITERS) {
    const table = tableWith(text, delimiter, names);
    // With one column, every delimiter finds the header, and the right one splits no row.
    if (table && !(table instanceof Error) && (table.header.length > 1 || fits(table))) return table;
    found.push(table);
  }
  const [first] = found.filter((each) => each !== undefined);
  if (first instanceof Error) throw badBatch(`${file} is not valid CSV. ${first.message}.`);
  if (first) return first;

  const headings = (text.trimStart().split('\n', 1)[0] ?? '')
    .split(/[,;\t|]/)
    .map((cell) => cell.replaceAll('"', '').trim());
  const missing = names.find((name) => columnsFor(name, headings).length === 0) ?? '';
  throw badBatch(
    `${file} has no column ${quote(missing)}.${didYouMean(missing, headings)} It needs a header row with ${quoteAll(names)}.`,
  );
}

const isNumeric = (type: ValueType): boolean => type === 'integer' || type === 'float';
const badRow = (message: string): Refusal => new Refusal('invalid_input', message, { missing: [], invalid: [] });

function cellValue(cell: string | undefined, name: string, type: ValueType, style: NumberStyle): Json {
  if (cell === undefined || (cell === '' && type !== 'string'))
    throw new Refusal('invalid_input', `${name} is missing.`, { missing: [name], invalid: [] });
  if (FORMULA_ERROR.test(cell)) {
    const message = `${name} is ${cell}, which a spreadsheet shows for a formula that failed.`;
    throw new Refusal('invalid_input', message, { missing: [], invalid: [name] });
  }
  if (type === 'integer' || type === 'string') refuseRounded(cell, name);
  if (isNumeric(type)) return readTyped(plainNumber(cell, name, style), type, name);
  return readTyped(type === 'boolean' ? cell.replace(/^1$/, 'yes').replace(/^0$/, 'no') : cell, type, name);
}

/** Files that were joined end to end repeat their header. Under one in another order, every row would be misread. */
function withoutHeaders({ header, body }: Table, file: string): Line[] {
  const headings = header.map(folded);
  const named = headings.filter(Boolean);
  // A lone heading may be a value too, so its row is refused by name.
  if (named.length < 2) return body;
  return body.filter(({ cells, line }) => {
    if (!cells.every((cell) => cell === '' || named.includes(folded(cell)))) return true;
    const found = cells.map(folded);
    if (!named.every((heading) => found.includes(heading))) return true;
    if (headings.every((heading, at) => (found[at] ?? '') === heading)) return false;
    throw badBatch(`${file} has a second header at line ${line}, with its columns in another order. Split it there.`);
  });
}

export function csvRows(text: string, file: string, types: InputTypes): BatchFile {
  const names = Object.keys(types);
  const table = tableIn(text.replace(/\r\n?/g, '\n'), file, names);
  const { delimiter, header } = table;
  const body = withoutHeaders(table, file);
  const columns = Object.entries(types).map(([name, type]) => {
    const [at = 0, twin] = columnsFor(name, header);
    if (twin !== undefined) throw badBatch(`${file} has two columns for ${quote(name)}. Rename or remove one.`);
    return { name, type, at };
  });

  const numbers = columns.filter(({ type }) => isNumeric(type));
  const marks = decimalMarksIn(numbers.flatMap(({ at }) => body.map(({ cells }) => cells[at] ?? '')));
  // Semicolons come from where the comma is the decimal mark, and nobody gives an integer three decimals.
  const numberStyle = (type: ValueType): NumberStyle => ({
    marks,
    pointIsLikely: delimiter !== ';' && type === 'float',
  });

  // Notes of one cell may stand under the totals.
  const last = body.findLast(({ cells }) => cells.filter(Boolean).length > 1)?.line ?? 0;
  const readInput = ({ cells, line }: Line): JsonObject => {
    if (cells.slice(header.length).some(Boolean)) {
      throw badRow(
        `The row has ${cells.length} cells, and the header ${header.length}. A cell that holds ${JSON.stringify(delimiter)} needs quotes around it.`,
      );
    }
    if (header.every((heading, at) => (cells[at] ?? '') === heading))
      throw badRow('This looks like the header again. Remove it, and use --input if it is one to run.');
    const label = header.length > 1 ? (cells.find(Boolean) ?? '') : '';
    if (SUBTOTAL.test(label))
      throw badRow('This looks like a subtotal. Remove it, and use --input if it is one to run.');
    if (line >= last && TOTALS.test(label))
      throw badRow("This looks like the sheet's totals. Remove it, or move it up if it is a row to run.");
    return Object.fromEntries(
      columns.map(({ name, type, at }) => [name, cellValue(cells[at], name, type, numberStyle(type))]),
    );
  };
  return {
    rows: body.map((row) => readRow(`${file}, line ${row.line}`, types, () => readInput(row))),
    unusedColumns: header.filter((heading, at) => heading && !columns.some((column) => column.at === at)),
  };
}
