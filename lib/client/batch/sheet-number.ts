import { Refusal } from '../../engine/refusal.ts';

const unclear = (name: string, cause: string): Refusal =>
  new Refusal('invalid_input', `${name} ${cause}.`, { missing: [], invalid: [name] });

/**
 * A number as a spreadsheet shows it, with its thousands marks gone and a point before its decimals.
 * Only `1,234` and `1.234` can be read in two ways. A file with semicolons comes from where the comma is the decimal mark.
 */
export function plainNumber(cell: string, name: string, { semicolons }: { semicolons: boolean }): string {
  const text = cell.trim().replace(/^\u2212/, '-');
  const mark = /^[-+]?[1-9]\d{0,2}([.,])\d{3}$/.exec(text)?.[1];
  if (mark === ',' || (mark === '.' && semicolons)) {
    const readings = `${text.replace(mark, '')} or ${text.replace(mark, '.')}0`;
    throw unclear(name, `is ${text}, which could mean ${readings}. Write it as one of those`);
  }
  if (mark) return text;
  const [, whole, group, decimals] =
    /^([-+]?[1-9]\d{0,2}([.,'’\s])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?$/.exec(text) ?? [];
  if (whole && group) return whole.replaceAll(group, '') + (decimals ? `.${decimals}` : '');
  return text.replace(/^([-+]?\d+),(\d+)$/, '$1.$2');
}

/** A spreadsheet shows a long id as 1.23457E+15, and saves what it shows. */
export function refuseRounded(cell: string, name: string): void {
  if (/^\s*\d[.,]\d+E\+\d\d\s*$/.test(cell))
    throw unclear(name, `is ${cell.trim()}, which a spreadsheet has rounded. Format that column as text`);
}
