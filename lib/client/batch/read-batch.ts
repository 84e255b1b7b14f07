import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { parseJson } from '../../engine/values/json.ts';
import { inMib } from '../../format/limits.ts';
import { decodeUtf8 } from '../../format/read/text.ts';
import { causeOf, errorCode } from '../../host/files.ts';
import { type BatchFile, badBatch, type InputTypes, readRow } from './row.ts';

const MOST_BYTES = 256 * 1024 * 1024;

async function readText(file: string): Promise<string> {
  const bytes = await buffer(createReadStream(file, { end: MOST_BYTES })).catch((error: Error) => {
    throw badBatch(
      `--batch ${file} cannot be read: ${errorCode(error) === 'ENOENT' ? 'there is no such file' : causeOf(error)}.`,
    );
  });
  if (bytes.length > MOST_BYTES) throw badBatch(`${file} is over the limit of ${inMib(MOST_BYTES)}. Split it.`);
  const text = decodeUtf8(bytes);
  if (text === undefined || text.includes('\0'))
    throw badBatch(`${file} is not UTF-8 text. In a spreadsheet, save it as "CSV UTF-8".`);
  // A table that was copied from a chat keeps its fence.
  return text.replace(/^```\w*([\r\n].*)```\s*$/s, '$1');
}

/** The rows of a JSON Lines or CSV file. A fault in one row is that row's result, and stops no other. */
export async function readBatch(file: string, types: InputTypes): Promise<BatchFile> {
  const text = await readText(file);
  if (text.trim() === '') throw badBatch(`${file} is empty.`);
  const isCsv = /\.[ct]sv$/i.test(file) || !(/^\s*[{[]/.test(text) || /\.(nd)?jsonl?$/i.test(file));
  if (isCsv) return (await import('./csv-rows.ts')).csvRows(text, file, types);

  if (/^\s*(\[|\{[^\S\n]*\n)/.test(text))
    throw badBatch(`${file} is not JSON Lines, which has one whole object on each line and no list around them.`);
  const rows = text
    .split(/\r\n?|\n/)
    .flatMap((line, at) =>
      line.trim() ? [readRow(`${file}, line ${at + 1}`, types, () => parseJson(line, 'The row', 'invalid_input'))] : [],
    );
  return { rows, unusedColumns: [] };
}
