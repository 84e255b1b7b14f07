import { createReadStream } from 'node:fs';
import { Refusal } from '../engine/refusal.ts';
import { parseJson, tooLarge } from '../engine/values/json.ts';
import { checkBulk } from '../engine/values/json-bulk.ts';
import { LIMITS } from '../format/limits.ts';
import type { Json } from '../format/values.ts';
import { causeOf, errorCode } from '../host/files.ts';
import { readAtMost } from '../host/read-at-most.ts';

/** The limit is on the value, which a file may spell out with indentation and escapes. */
const MOST_FILE_BYTES = LIMITS.valueBytes * 4;

/** What `--input` gives: JSON itself, `-` for standard input, or a file. */
export async function readInput(source: string): Promise<Json> {
  if (/^\s*[{[]/.test(source)) return parseJson(source, '--input', 'invalid_input');
  const what = source === '-' ? 'Standard input' : source;
  let bytes: Buffer | undefined;
  try {
    bytes = await readAtMost(source === '-' ? process.stdin : createReadStream(source), MOST_FILE_BYTES);
  } catch (error) {
    if (!errorCode(error)) throw error;
    const cause = errorCode(error) === 'ENOENT' ? 'there is no such file' : causeOf(error);
    throw new Refusal(
      'invalid_input',
      `${what} cannot be read: ${cause}. --input takes a file, a JSON object, or - for standard input.`,
    );
  }
  if (!bytes) throw tooLarge(what);
  checkBulk(bytes, what);
  return parseJson(bytes, what, 'invalid_input');
}
