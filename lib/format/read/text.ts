const utf8 = new TextDecoder('utf-8', { fatal: true });

/** UTF-8 text without its byte order mark, or undefined where the bytes are something else. */
export function decodeUtf8(bytes: Uint8Array): string | undefined {
  try {
    return utf8.decode(bytes);
  } catch {
    return undefined;
  }
}

/** A skill's text file as steps see it: line ends are LF whatever editor saved it. */
export const readText = (bytes: Uint8Array): string | undefined => decodeUtf8(bytes)?.replace(/\r\n?/g, '\n');

export interface Position {
  line: number;
  column: number;
}

export function positionAt(text: string, offset: number): Position {
  const lines = text.slice(0, offset).split('\n');
  return { line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
}

/** Text copied from a web page brings these, and they cannot be seen. */
export const NO_BREAK_SPACE = '\u00a0';
export const NO_BREAK_SPACE_FIX = 'A no-break space stands where a plain space must. Type it again.';

/** Orders texts alike in every locale. */
export const byText = (a: string, b: string): number => Number(a > b) - Number(a < b);
