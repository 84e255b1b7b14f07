import * as z from 'zod';
import { formatRow, parseRows, parseTable } from '../syntax/csv.ts';
import { csvOptions as options } from '../syntax/csv-options.ts';
import { list, text } from '../values.ts';
import { type ApiModule, define } from './define.ts';

const row = list(z.unknown());

export const csv: ApiModule = {
  parse: define({ content: text, options }, ({ content, options }) => parseTable(content, options)),
  parse_row: define({ row: text, options }, ({ row, options }) => parseRows(row, options)[0] ?? []),
  values_to_row: define({ values: row, options }, ({ values, options }) => formatRow(values, options)),
  value_lists_to_rows: define({ lists: list(row), options }, ({ lists, options }) =>
    lists.map((values) => formatRow(values, options)),
  ),
};
