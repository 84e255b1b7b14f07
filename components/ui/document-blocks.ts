export type Block = { at: number } & (
  | { kind: 'prose' | 'heading' | 'code'; text: string }
  | { kind: 'table'; rows: string[][] }
);

const SET_APART = /(^\|.*\n\|[-:| ]+$(?:\n\|.*)*\n?|^```[\s\S]*?^```$\n?|^#{1,6} .*)/m;

const splitCells = (line: string): string[] =>
  line
    .trim()
    .replace(/^\||(?<!\\)\|$/g, '')
    .split(/(?<!\\)\|/)
    .map((cell) => cell.trim());

/** Finds Markdown's headings, fenced code and tables. Nothing is dropped but the rules of a table. */
export function parseBlocks(document: string): Block[] {
  return document.split(SET_APART).map((text, at): Block => {
    if (at % 2 === 0) return { at, kind: 'prose', text };
    if (!text.startsWith('|')) return { at, kind: text.startsWith('#') ? 'heading' : 'code', text };
    return { at, kind: 'table', rows: text.trimEnd().split('\n').toSpliced(1, 1).map(splitCells) };
  });
}
