import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, type Pair, visit, type YAMLMap } from 'yaml';
import { type Finding, type Issue, type IssueKind, type Path, SKILL_MD } from '../issues.ts';
import { dottedPath, quote } from '../wording.ts';
import type { Section } from './sections.ts';
import { NO_BREAK_SPACE, NO_BREAK_SPACE_FIX } from './text.ts';
import { expandAliases, parseBounded, YamlFault } from './yaml-limits.ts';
import { cutByComment, explain, type Slip } from './yaml-slips.ts';

export interface YamlSection {
  /** Every scalar but null is the text that was typed, so `3.10` and `no` survive; the schema reads types. */
  value: unknown;
  warnings: Issue[];
  place(finding: Finding): Issue;
}

/** `root` begins each issue's location; `kind` is that of a syntax error. */
export function parseSection({ text, firstLine }: Section, root: string, kind: IssueKind): YamlSection | Issue {
  const lines = new LineCounter();
  const issueAt = (offset: number, rest: Pick<Issue, 'kind' | 'message' | 'location' | 'severity'>): Issue => {
    const { line, col } = lines.linePos(offset);
    return { path: SKILL_MD, ...rest, line: firstLine + line - 1, column: col };
  };

  try {
    const document = parseBounded(text, lines);
    const [error] = document.errors;
    if (error) {
      const { offset, message } = explain(error, document, text);
      return issueAt(offset, { kind, message });
    }
    const { warnings, pairs } = inspect(document, text);
    expandAliases(document, text);
    return {
      value: document.toJS(),
      warnings: warnings.map(({ offset, ...warning }) => issueAt(offset, { ...warning, severity: 'warning' })),
      place: ({ at, location = at, kind, message, severity }) =>
        issueAt(offsetOf(document, pairs, at), {
          kind,
          message,
          location: dottedPath([root, ...location]),
          ...(severity && { severity }),
        }),
    };
  } catch (error) {
    if (error instanceof YamlFault)
      return issueAt(error.offset, { kind: error.isLimit ? 'limit_exceeded' : kind, message: error.message });
    return issueAt(0, { kind, message: `The YAML cannot be read: ${(error as Error).message}.` });
  }
}

/** Each mapping's entries, by key. */
type Pairs = Map<YAMLMap, Map<string, Pair>>;

function inspect(document: Document, text: string): { warnings: (Slip & { kind: IssueKind })[]; pairs: Pairs } {
  const warnings: (Slip & { kind: IssueKind })[] = [];
  const pairs: Pairs = new Map();
  visit(document, {
    Scalar(_, node, parents) {
      const cut = cutByComment(node, parents, text);
      if (cut) warnings.push({ kind: 'text_cut_by_comment', ...cut });
    },
    Map(_, node) {
      const byKey = new Map<string, Pair>();
      pairs.set(node, byKey);
      for (const pair of node.items) {
        const { key } = pair;
        if (!isScalar(key) || typeof key.value === 'symbol') continue;
        const [name, offset] = [String(key.value ?? key.source), key.range?.[0] ?? 0];
        key.value = name;
        if (key.type === 'PLAIN' && (name.startsWith(NO_BREAK_SPACE) || name.includes(`:${NO_BREAK_SPACE}`)))
          throw new YamlFault(NO_BREAK_SPACE_FIX, offset);
        if (name === '__proto__') throw new YamlFault('A key cannot be called "__proto__".', offset);
        if (byKey.has(name)) {
          const message = `The key ${quote(name)} is given twice here, and only this later value counts.`;
          warnings.push({ kind: 'duplicate_key', message, offset });
        }
        byKey.set(name, pair);
      }
    },
  });
  return { warnings, pairs };
}

/** Where the deepest part of `path` that exists is written: a mapping's key, or a list's item. */
function offsetOf(document: Document, pairs: Pairs, path: Path): number {
  let node: unknown = document.contents;
  let offset = 0;
  for (const part of path) {
    const pair = isMap(node) ? pairs.get(node)?.get(String(part)) : undefined;
    node = isSeq(node) ? node.items[Number(part)] : pair?.value;
    const written = pair ? pair.key : node;
    if (!isNode(written)) break;
    offset = written.range?.[0] ?? offset;
  }
  return offset;
}
