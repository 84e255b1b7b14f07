import { fstatSync, writeFileSync } from 'node:fs';
import { styleText } from 'node:util';
import { FileError } from '../host/files.ts';

type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'cyan';

const inColour = process.stdout.isTTY && !process.env.NO_COLOR && process.env.TERM !== 'dumb';

export const paint = (style: Style, text: string): string => (inColour ? styleText(style, text) : text);

/** Text from a skill or a run, which must not be able to send commands to the terminal. */
export const plain = (text: string): string =>
  text
    .replace(/\r\n/g, '\n')
    .replace(
      /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu,
      (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`,
    );

export function oneLine(text: string, most = 100): string {
  const line = plain(text.slice(0, most * 4))
    .replace(/\s+/g, ' ')
    .trim();
  return line.length > most || text.length > most * 4 ? `${line.slice(0, most - 1).toWellFormed()}…` : line;
}

export const indent = (text: string, by = 2): string => text.replace(/^(?=.)/gm, ' '.repeat(by));

let toFile: boolean | undefined;

export function printAsIs(text: string): void {
  toFile ??= fstatSync(1).isFile();
  try {
    // Node's stream takes no notice when a full disk accepts only part of a write.
    if (toFile) writeFileSync(1, text);
    else process.stdout.write(text);
  } catch (error) {
    throw new FileError('Standard output', 'written', error);
  }
}

export const print = (text: string): void => printAsIs(`${text}\n`);

/** For a person, beside output that a program may be reading. */
export function tell(text: string): void {
  process.stderr.write(`${text}\n`);
}

export const printJson = (value: unknown): void => print(JSON.stringify(value, null, 2));

/** The last column takes the room that is left. */
export function table(head: readonly string[], rows: readonly (readonly string[])[]): string {
  const cells = [head, ...rows].map((row) => row.map((cell) => oneLine(cell, 1_100)));
  const widths = head.map((_, column) => cells.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0));
  const used = widths.slice(0, -1).reduce((sum, width) => sum + width + 2, 0);
  const room = Math.max(30, (process.stdout.columns || 1_200) - used);
  const lines = cells.map((row) =>
    row
      .map((cell, column) => (column < head.length - 1 ? cell.padEnd(widths[column] ?? 0) : oneLine(cell, room)))
      .join('  ')
      .trimEnd(),
  );
  return lines.map((line, index) => (index === 0 ? paint('dim', line) : line)).join('\n');
}

/** Prints rows as JSON if asked, and otherwise as a table, or says that there are none. */
export function printRows<Row>(
  rows: readonly Row[],
  json: boolean | undefined,
  none: string,
  columns: Record<string, (row: Row) => string>,
): void {
  if (json) printJson(rows);
  else if (rows.length === 0) tell(none);
  else
    print(
      table(
        Object.keys(columns),
        rows.map((row) => Object.values(columns).map((cell) => cell(row))),
      ),
    );
}

/** `2027-01-02 17:20:45`, in this machine's time zone. */
export function localTime(iso: string): string {
  const time = new Date(iso);
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 19).replace('T', ' ');
}

export function duration(milliseconds: number): string {
  const seconds = milliseconds / 1000;
  if (seconds < 1) return `${Math.round(milliseconds)} ms`;
  if (seconds < 120) return `${seconds.toFixed(1)} s`;
  return seconds < 7_200 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3_600).toFixed(1)} h`;
}
