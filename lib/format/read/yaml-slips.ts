import { type Document, isCollection, isPair, isScalar, type Node, type Scalar, visit, type YAMLError } from 'yaml';
import { quote } from '../wording.ts';
import { NO_BREAK_SPACE_FIX } from './text.ts';

export interface Slip {
  message: string;
  offset: number;
}

const CLOSERS: Record<string, string> = { '"': '"', "'": "'", '[': ']', '{': '}' };
const LIST_TYPE = 'list[*]';
const PROSE_KEYS = new Set([
  'description',
  'purpose',
  'instructions',
  'criteria',
  'trigger_when',
  'do_not_use_when',
  'anti_patterns',
]);

function restOfLine(text: string, offset: number): string {
  const end = text.indexOf('\n', offset);
  return text.slice(offset, end < 0 ? undefined : end);
}

/** YAML complains where it gives up looking for a closing mark, which may be many lines after the opening one. */
function leftOpen(document: Document, text: string, errorAt: number): Slip | undefined {
  let found: Slip | undefined;
  visit(document, {
    Node(_, node) {
      const [start = 0, end = 0] = node.range ?? [];
      const closer = CLOSERS[text.charAt(start)];
      if (!closer || start > errorAt || (isCollection(node) && !node.flow)) return undefined;
      const written = text.slice(start, end).trimEnd();
      const isOpen = written.length < 2 || !written.endsWith(closer);
      // A quote that is left open ends at the next one, whose own text then makes no sense.
      const runsOn = isScalar(node) && written.includes('\n') && !text.slice(end, errorAt).includes('\n');
      if (!isOpen && !runsOn) return undefined;
      const mark = isScalar(node) ? 'quote' : quote(text.charAt(start));
      found = {
        offset: start,
        message: `This ${mark} is never closed. End it with ${closer}, or indent the lines that go on with it.`,
      };
      // A bracket may be open only because something inside it is.
      return isScalar(node) ? visit.BREAK : undefined;
    },
  });
  return found;
}

/** A syntax error, at the place of the mistake and with its fix. */
export function explain({ code, message, pos: [offset] }: YAMLError, document: Document, text: string): Slip {
  const odd = /^ *(?:-|(?:- )?[\w-]+:)?(?=\u00a0)/m.exec(text.slice(0, offset) + restOfLine(text, offset));
  if (odd) return { offset: odd.index + odd[0].length, message: NO_BREAK_SPACE_FIX };
  const listAt = text.lastIndexOf(LIST_TYPE, offset);
  if (listAt >= 0 && offset < listAt + LIST_TYPE.length)
    return { offset: listAt, message: `Inside braces, YAML needs this type in quotes: "${LIST_TYPE}".` };
  const rest = restOfLine(text, offset).trim();
  if (rest.startsWith('```')) return { offset, message: 'This line is a Markdown fence, and no YAML. Remove it.' };
  const open = leftOpen(document, text, offset);
  if (open) return open;
  if (code === 'BLOCK_AS_IMPLICIT_KEY') {
    return {
      offset,
      message: /:(\s|$)/.test(rest)
        ? `YAML takes the colon in this value for the start of a key. Put the value in quotes: ${JSON.stringify(rest)}`
        : 'This value runs on into a line with a colon. If that line is a key, indent it less; if not, put the value in quotes.',
    };
  }
  if (code === 'TAB_AS_INDENT') return { offset, message: 'YAML cannot be indented with tabs. Use spaces.' };
  const hint =
    code === 'UNEXPECTED_TOKEN' || code === 'BAD_SCALAR_START' ? ' If this is text, put all of it in quotes.' : '';
  return { offset, message: `The YAML cannot be read: ${message}.${hint}` };
}

/** Prose that a ` #` has cut short, as in `See ticket #12`. A comment after a finished sentence is taken as meant. */
export function cutByComment(
  node: Scalar,
  parents: readonly (Node | Document | object)[],
  text: string,
): Slip | undefined {
  const end = node.range?.[1];
  if (node.type !== 'PLAIN' || !node.comment || !node.source || end === undefined) return undefined;
  const [, gap, comment] = /^([ \t]+)(#.*)/.exec(restOfLine(text, end)) ?? [];
  const isProse = parents.some((parent) => isPair(parent) && PROSE_KEYS.has(String(parent.key)));
  if (!gap || !comment || !isProse || (/[.!?]$/.test(node.source) && /^#\s/.test(comment))) return undefined;
  return {
    offset: end + gap.length,
    message: `YAML takes ${quote(comment.trimEnd())} for a comment, and drops it. If it is part of the text, put the value in quotes; if not, give it a line of its own.`,
  };
}
