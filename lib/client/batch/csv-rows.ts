import { type Info, parse } from 'csv-parse/sync';
import { Refusal } from '../../engine/refusal.ts';
import type { Json, JsonObject, ValueType } from '../../format/values.ts';
import { didYouMean, quote, quoteAll } from '../../format/wording.ts';
import { readTyped } from '../../protocol/typed-text.ts';
import { type BatchFile, badBatch, type InputTypes, rowOf } from './row.ts';
import { decimalMarksIn, type NumberStyle, plainNumber, refuseRounded } from './sheet-number.ts';

const DELIMITERS = [',', ';', '\t', '|'];
/** A title, a date or Excel's `sep=;` may come before the header. */
const HEADER_WITHIN = 20;
const TOTALS = /^((grand )?totals?|sum):?$/i;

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
function linesOf(text: string, delimiter: string, most?: number): Line[] {
  const options = { delimiter, to: most, trim: true, relax_column_count: true, info: true };
  const records = parse(text, {
    ...options,
    relax_quotes: true,
    skip_records_with_error: most !== undefined,
  }) as unknown as { record: string[]; info: Info }[];
  return records
    .filter(({ record }) => record.some(Boolean))
    .map(({ record, info }) => ({ cells: record, line: info.lines }));
}

function tableWith(text: string, delimiter: string, names: string[]): Table | Error | undefined {
  const isHeader = ({ cells }: Line): boolean => names.every((name) => columnsFor(name, cells).length > 0);
  if (!linesOf(text, delimiter, HEADER_WITHIN).some(isHeader)) return undefined;
  try {
    const lines = linesOf(text, delimiter);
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
  if (first instanceof Error) throw badBatch(`${file} is not valid CSV. ${first.message.slice(0, 200)}.`);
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
  if (type === 'integer' || type === 'string') refuseRounded(cell, name);
  if (isNumeric(type)) return readTyped(plainNumber(cell, name, style), type, name);
  return readTyped(type === 'boolean' ? cell.replace(/^1$/, 'yes').replace(/^0$/, 'no') : cell, type, name);
}

export function csvRows(text: string, file: string, types: InputTypes): BatchFile {
  const names = Object.keys(types);
  const { delimiter, header, body } = tableIn(text.replace(/\r\n?/g, '\n'), file, names);
  const columns = Object.entries(types).map(([name, type]) => {
    const [at = 0, twin] = columnsFor(name, header);
    if (twin !== undefined) throw badBatch(`${file} has two columns for ${quote(name)}. Rename or remove one.`);
    return { name, type, at };
  });

  const numbers = columns.filter(({ type }) => isNumeric(type));
  const marks = decimalMarksIn(numbers.flatMap(({ at }) => body.map(({ cells }) => cells[at] ?? '')));
  // Semicolons come from where the comma is the decimal mark, and nobody gives an integer three decimals.
  const styleOf = (type: ValueType): NumberStyle => ({ marks, pointIsLikely: delimiter !== ';' && type === 'float' });

  const inputOf = (cells: string[]): JsonObject => {
    if (cells.slice(header.length).some(Boolean)) {
      throw badRow(
        `The row has ${cells.length} cells, and the header ${header.length}. A cell that holds ${JSON.stringify(delimiter)} needs quotes around it.`,
      );
    }
    if (header.length > 1 && cells === body.at(-1)?.cells && TOTALS.test(cells.find(Boolean) ?? ''))
      throw badRow("This looks like the sheet's totals. Remove it, or move it up if it is a row to run.");
    return Object.fromEntries(
      columns.map(({ name, type, at }) => [name, cellValue(cells[at], name, type, styleOf(type))]),
    );
  };
  return {
    // Files that were joined end to end repeat their header.
    rows: body
      .filter(({ cells }) => !header.every((heading, at) => cells[at] === heading))
      .map(({ cells, line }) => rowOf(`${file}, line ${line}`, types, () => inputOf(cells))),
    unusedColumns: header.filter((heading, at) => heading && !columns.some((column) => column.at === at)),
  };
}
