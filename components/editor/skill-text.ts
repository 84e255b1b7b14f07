import { isMap, isNode, isScalar, parseDocument } from 'yaml';
import { findFrontmatter } from '../../lib/format/read/sections.ts';
import { SPOT_CHECK_KEY, spotCheckRate } from '../../lib/format/spot-check.ts';

function parseFrontmatter(text: string) {
  const lines = text.split('\n');
  const head = findFrontmatter(lines);
  if ('kind' in head) return undefined;
  return {
    offset: lines.slice(0, head.yaml.firstLine - 1).join('\n').length + 1,
    document: parseDocument(head.yaml.text, { schema: 'failsafe', merge: true, uniqueKeys: false }),
  };
}

export const spotCheckIn = (text: string): number =>
  spotCheckRate(parseFrontmatter(text)?.document.toJS()?.metadata ?? {});

/** SKILL.md with another spot-check rate, and every other byte as it was. */
export function withSpotCheck(text: string, rate: string): string {
  const { offset = 0, document } = parseFrontmatter(text) ?? {};
  const metadata = document?.get('metadata');
  const splice = (from: number, to: number, put: string): string =>
    text.slice(0, offset + from) + put + text.slice(offset + to);
  if (isMap(metadata)) {
    // Of a key that is given twice, the last counts.
    const present = metadata.items.findLast(({ key }) => isScalar(key) && key.value === SPOT_CHECK_KEY)?.value;
    if (isScalar(present) && present.range) {
      const [from, to] = present.range;
      // A block scalar's range takes in its line end.
      return splice(from, from + text.slice(offset + from, offset + to).trimEnd().length, `"${rate}"`);
    }
    const first = metadata.items[0]?.key;
    if (!present && isNode(first) && first.range) {
      const [at] = first.range;
      const column = offset + at - text.lastIndexOf('\n', offset + at) - 1;
      return splice(at, at, `${SPOT_CHECK_KEY}: "${rate}"${metadata.flow ? ', ' : `\n${' '.repeat(column)}`}`);
    }
  }
  throw new Error(
    `The frontmatter's metadata cannot be changed from here. In the editor, set ${SPOT_CHECK_KEY}: "${rate}".`,
  );
}
