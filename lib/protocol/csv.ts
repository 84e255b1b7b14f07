import { type Json, type JsonObject, own } from '../format/values.ts';

/** A spreadsheet would run text that opens like this as a formula. */
const FORMULA = /^(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/;

export const plainText = (value: Json): string =>
  Array.isArray(value) && value.every((item) => typeof item === 'string')
    ? value.join(', ')
    : typeof value === 'string'
      ? value
      : JSON.stringify(value);

function cell(value: Json = null): string {
  if (value === null) return '';
  if (typeof value === 'number' || typeof value === 'boolean') return String(value);
  const text = plainText(value);
  // Always quoted, since some locales split cells at semicolons.
  return `"${FORMULA.test(text) ? "'" : ''}${text.replaceAll('"', '""')}"`;
}

export const columnsOf = (rows: readonly JsonObject[]): string[] => [...new Set(rows.flatMap(Object.keys))];

/** RFC 4180, after a byte-order mark so that Excel reads it as UTF-8. */
export function toCsv(rows: readonly JsonObject[]): string {
  const columns = columnsOf(rows);
  const lines = [columns, ...rows.map((row) => columns.map((column) => own(row, column)))];
  return `\uFEFF${lines.map((line) => `${line.map((value) => cell(value)).join(',')}\r\n`).join('')}`;
}
