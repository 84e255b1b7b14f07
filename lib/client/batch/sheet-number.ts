import { Refusal } from '../../engine/refusal.ts';
import { readNumber } from '../../format/values.ts';
import { quote } from '../../format/wording.ts';

const unclear = (name: string, cause: string): Refusal =>
  new Refusal('invalid_input', `${name} ${cause}.`, { missing: [], invalid: [name] });

/** Only `1,234` and `1.234` can be read in two ways. */
const TWO_WAYS = /^[-+]?[1-9]\d{0,2}([.,])\d{3}$/;
const GROUPED = /^([-+]?[1-9]\d{0,2}([.,'’\s])\d{3}(?:\2\d{3})*)(?:(?!\2)([.,])(\d+))?$/;

const tidy = (cell: string): string => cell.trim().replace(/^\u2212/, '-');

/** The decimal marks that these cells show their file to use. */
export function decimalMarksIn(cells: readonly string[]): Set<string> {
  const marks = new Set<string>();
  for (const text of cells.map(tidy).filter((each) => !TWO_WAYS.test(each))) {
    const [, , group = '', afterGroups] = GROUPED.exec(text) ?? [];
    const mark = afterGroups ?? { ',': '.', '.': ',' }[group] ?? /^[-+]?\d*([.,])\d+$/.exec(text)?.[1];
    if (mark) marks.add(mark);
  }
  return marks;
}

export interface NumberStyle {
  /** Those that the file's other numbers show. */
  marks: ReadonlySet<string>;
  /** Whether, with none shown, a point is safe to take as the decimal mark. */
  pointIsLikely: boolean;
}

/** A number as a spreadsheet shows it, with its thousands marks gone and a point before its decimals. */
export function plainNumber(cell: string, name: string, { marks, pointIsLikely }: NumberStyle): string {
  const text = tidy(cell);
  const mark = TWO_WAYS.exec(text)?.[1];
  if (mark) {
    const [thousands, decimal] = [text.replace(mark, ''), text.replace(mark, '.')];
    if (marks.size === 1) return marks.has(mark) ? decimal : thousands;
    if (marks.size === 0 && mark === '.' && pointIsLikely) return decimal;
    throw unclear(name, `is ${text}, which could mean ${thousands} or ${decimal}0. Write it as one of those`);
  }
  const [, whole, group, , decimals] = GROUPED.exec(text) ?? [];
  if (whole && group) return whole.replaceAll(group, '') + (decimals ? `.${decimals}` : '');
  const plain = text.replace(/^([-+]?\d+),(\d+)$/, '$1.$2');
  if (readNumber(plain) !== undefined) return plain;
  throw unclear(name, `is ${quote(text)}, and must be a number with no unit, currency or brackets`);
}

/** A spreadsheet shows a long id as 1.23457E+15, and saves what it shows. */
export function refuseRounded(cell: string, name: string): void {
  if (/^\s*\d[.,]\d+E\+\d\d\s*$/.test(cell))
    throw unclear(name, `is ${cell.trim()}, which a spreadsheet has rounded. Format that column as text`);
}
