import * as z from 'zod';
import { flag, record, settings, text } from '../values.ts';

/** Apart from the functions that take them, so that `aip.file` loads without a CSV library. */
export const csvOptions = settings({
  delimiter: text.nullish(),
  quote: text.nullish(),
  escape: text.nullish(),
  comment: text.nullish(),
  trim_fields: flag,
  has_header: flag,
  skip_empty_lines: flag,
  skip_header_row: flag,
  escape_formulas: flag,
  header_labels: record(z.record(z.string(), text)).nullish(),
});

export type CsvOptions = z.output<typeof csvOptions>;
