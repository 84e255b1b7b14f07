import { LIMITS } from '../../format/limits.ts';
import { tooDeep, tooLarge } from './json.ts';

/** Less than this is cheap to parse, whatever it holds. It is also the room for a request around a value. */
const SLACK_BYTES = 1024 * 1024;
const [SPACE, QUOTE, BACKSLASH, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [...' "\\[]{}'].map((mark) =>
  mark.charCodeAt(0),
) as [number, ...number[]];

/**
 * Parsed, a text of brackets takes fifty times its size. This refuses one that is plainly past a limit
 * before it is parsed; `checkJson` applies the limits exactly.
 */
export function checkBulk(bytes: Uint8Array, what: string): void {
  if (bytes.length < SLACK_BYTES) return;
  let [depth, outsideStrings] = [0, 0];
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at] ?? 0;
    if (byte <= SPACE) continue;
    if (++outsideStrings > LIMITS.valueBytes + SLACK_BYTES) throw tooLarge(what);
    if (byte === QUOTE) {
      for (at++; at < bytes.length && bytes[at] !== QUOTE; at++) if (bytes[at] === BACKSLASH) at++;
    } else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) depth--;
    else if ((byte === OPEN_LIST || byte === OPEN_OBJECT) && ++depth > 2 * LIMITS.jsonDepth) throw tooDeep(what);
  }
}
