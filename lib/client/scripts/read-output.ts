import type { PauseOf } from '../../engine/outcome-schema.ts';
import { Refusal } from '../../engine/refusal.ts';
import type { ScriptReport } from '../../engine/script-report.ts';
import { findMismatch, shapeOfFields } from '../../engine/values/fit.ts';
import { checkJson, parseJson } from '../../engine/values/json.ts';
import { checkBulk } from '../../engine/values/json-bulk.ts';
import { decodeUtf8 } from '../../format/read/text.ts';
import { isObject, type JsonObject } from '../../format/values.ts';
import type { Masker } from '../../host/mask.ts';

export type Failed = Extract<ScriptReport, { error: string }>;

const EXCERPT_LENGTH = 200;
const NOT_FINITE = /\b(NaN|Infinity)\b/g;

/** Output that does not fit is refused here, so that only a masked account of it leaves the machine. */
export function readOutput(
  stdout: Buffer,
  { script, outputs }: PauseOf<'execute'>,
  masker: Masker,
): Failed | { output: JsonObject } {
  const what = `The output of ${script}`;
  try {
    checkBulk(stdout, what);
    const text = decodeUtf8(stdout)?.trim();
    if (text === undefined || (text !== '' && !isJsonObject(text))) {
      return { error: 'script_failed', exit_code: 0, message: `${script} ${whyNotJson(text, masker)}` };
    }
    const output = parseJson(text || '{}', what, 'invalid_output');
    checkJson(output, what, 'invalid_output');
    const misfit = findMismatch(output, shapeOfFields(outputs), what);
    return misfit ? { error: 'invalid_output', ...misfit } : { output: output as JsonObject };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const invalid = (error.detail.invalid ?? []) as string[];
    return { error: 'invalid_output', message: error.message, missing: [], invalid };
  }
}

function whyNotJson(text: string | undefined, { mask }: Masker): string {
  const demand = 'must print one JSON object, with any logging on stderr.';
  if (text === undefined) return `${demand} It printed bytes that are not UTF-8.`;
  // The parser's own message quotes a fragment, in which a secret would not be recognised.
  const excerpt = text.length > EXCERPT_LENGTH ? `${text.slice(0, EXCERPT_LENGTH)}…` : text;
  const printed = `It printed ${JSON.stringify(mask(excerpt))}.`;
  if (!isJsonObject(text.replace(NOT_FINITE, '0'))) return `${demand} ${printed}`;
  const word = isJsonObject(text.replaceAll('Infinity', '0')) ? 'Infinity' : 'NaN';
  return `printed ${word}, which JSON does not have. Give null or a string in its place; Python's json.dumps(…, allow_nan=False) raises where it is written. ${printed}`;
}

function isJsonObject(text: string): boolean {
  try {
    return isObject(JSON.parse(text));
  } catch {
    return false;
  }
}
