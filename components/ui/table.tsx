import clsx from 'clsx';
import type { ReactNode } from 'react';
import { ScrollBox } from './scroll-box.tsx';

export interface Column<Row> {
  title: string;
  cell(row: Row): ReactNode;
  right?: boolean;
  /** Left out at phone width. */
  minor?: boolean;
}

interface Props<Row> {
  label: string;
  columns: readonly Column<Row>[];
  rows: readonly Row[];
  keyOf(row: Row, index: number): string | number;
}

const cellClass = <Row,>({ right, minor }: Column<Row>): string =>
  clsx('px-3 first:pl-4 last:pr-4', right ? 'text-right tabular-nums' : 'text-left', minor && 'max-md:hidden');

export function Table<Row>({ label, columns, rows, keyOf }: Props<Row>) {
  return (
    <ScrollBox className="card">
      <table aria-label={label} className="w-full">
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column.title} className={clsx('caption h-9 whitespace-nowrap', cellClass(column))}>
                {column.title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={keyOf(row, index)} className="relative border-t hover:bg-hover/60 has-focus-visible:bg-hover">
              {columns.map((column) => (
                <td key={column.title} className={clsx('h-9 py-1', cellClass(column))}>
                  {column.cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </ScrollBox>
  );
}
