export interface MarkdownLine {
  /** With its line end. */
  text: string;
  /** From 1. */
  number: number;
  role: 'text' | 'opens' | 'inside' | 'closes';
}

export interface FencedBlock {
  /** All that follows the opening backticks. */
  lang: string;
  content: string;
  /** From the opening fence to the closing one. */
  lines: MarkdownLine[];
}

/** Each keeps its line end, so that joining them gives the text again. */
export const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];
export const withoutLineEnd = (line: string): string => line.replace(/\r?\n$/, '');
export const joinLines = (lines: readonly MarkdownLine[]): string => lines.map(({ text }) => text).join('');
export const infoOf = (fence: string): string => fence.replace(/^\uFEFF?`+/, '').trim();

/** Fences count only at the start of a line. Three backticks close three, and four or more close four or more. */
export function scanFences(markdown: string): MarkdownLine[] {
  let open: string | undefined;
  return linesOf(markdown).map((text, index) => {
    const fence = /^\uFEFF?(`{3,4})/.exec(text)?.[1];
    const role = open ? (fence === open ? 'closes' : 'inside') : fence ? 'opens' : 'text';
    if (role === 'opens') open = fence;
    if (role === 'closes') open = undefined;
    return { text, number: index + 1, role };
  });
}

/** A block that is never closed is not among them. */
export function fencedBlocks(lines: readonly MarkdownLine[]): FencedBlock[] {
  const blocks: FencedBlock[] = [];
  let start = 0;
  for (const [index, { role }] of lines.entries()) {
    if (role === 'opens') start = index;
    if (role !== 'closes') continue;
    const own = lines.slice(start, index + 1);
    blocks.push({ lang: infoOf(own[0]?.text ?? ''), content: joinLines(own.slice(1, -1)), lines: own });
  }
  return blocks;
}

export function outerBlockOrRaw(markdown: string): string {
  const lines = linesOf(markdown.trim());
  const last = lines.findLastIndex((line) => line.startsWith('```'));
  if (!lines[0]?.startsWith('```') || last < 1) return markdown;
  return lines.slice(1, last).join('') || '\n';
}
