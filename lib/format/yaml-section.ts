import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit, type YAMLError } from 'yaml';
import { type Finding, type Issue, type IssueKind, type Path, SKILL_MD } from './issues.ts';
import { inMib, LIMITS } from './limits.ts';
import type { Section } from './sections.ts';
import { dottedPath, quote } from './wording.ts';

export interface YamlSection {
  /** Every scalar but null is the text that was typed, so `3.10` and `no` survive; the schema reads types. */
  value: unknown;
  warnings: Issue[];
  place(finding: Finding): Issue;
}

const MAX_ALIAS_COUNT = 10_000;

/** `root` begins each issue's location; `kind` is that of a syntax error. */
export function parseSection(section: Section, root: string, kind: IssueKind): YamlSection | Issue {
  const lineCounter = new LineCounter();
  const document = parseDocument(section.text, {
    schema: 'failsafe',
    customTags: ['null'],
    merge: true,
    uniqueKeys: false,
    prettyErrors: false,
    logLevel: 'error',
    lineCounter,
  });
  const issueAt = (offset: number, rest: Pick<Issue, 'kind' | 'message' | 'location' | 'severity'>): Issue => {
    const { line, col } = lineCounter.linePos(offset);
    return { path: SKILL_MD, ...rest, line: section.firstLine + line - 1, column: col };
  };

  const [error] = document.errors;
  if (error) return issueAt(error.pos[0], { kind, message: explain(error, section.text) });

  const { duplicates, fault } = inspect(document);
  if (fault) return issueAt(fault.offset, { kind, message: fault.message });
  try {
    const value = document.toJS({ maxAliasCount: MAX_ALIAS_COUNT });
    const excess = excessOf(value, section.text.length + LIMITS.valueBytes);
    if (excess) return issueAt(0, { kind: 'limit_exceeded', message: excess });
    return {
      value,
      warnings: duplicates.map(({ key, offset }) =>
        issueAt(offset, {
          kind: 'duplicate_key',
          message: `The key ${quote(key)} is given twice here, and only this later value counts.`,
          severity: 'warning',
        }),
      ),
      place: ({ at, location = at, kind, message, severity }) =>
        issueAt(offsetOf(document, at), {
          kind,
          message,
          location: dottedPath([root, ...location]),
          ...(severity && { severity }),
        }),
    };
  } catch (cause) {
    return issueAt(0, { kind, message: `The YAML's aliases cannot be expanded: ${(cause as Error).message}.` });
  }
}

/** Aliases let a short text stand for a value that is endless, or too large to store. */
function excessOf(root: unknown, room: number): string | undefined {
  let size = 0;
  const measure = (value: unknown, depth: number): string | undefined => {
    size += typeof value === 'string' ? value.length + 1 : 1;
    if (size > room) return `The YAML's aliases add more than the limit of ${inMib(LIMITS.valueBytes)}.`;
    if (typeof value !== 'object' || value === null) return undefined;
    if (depth >= LIMITS.jsonDepth) {
      return `The YAML is nested deeper than the limit of ${LIMITS.jsonDepth} levels, or an alias holds itself.`;
    }
    for (const item of Array.isArray(value) ? value : Object.entries(value).flat()) {
      const excess = measure(item, depth + 1);
      if (excess) return excess;
    }
    return undefined;
  };
  return measure(root, 0);
}

function explain({ code, message, pos: [start] }: YAMLError, text: string): string {
  const rest = text.slice(start, text.indexOf('\n', start)).trim();
  if (code === 'BLOCK_AS_IMPLICIT_KEY') {
    return /:(\s|$)/.test(rest)
      ? `YAML takes the colon in this value for the start of a key. Put the value in quotes: ${JSON.stringify(rest)}`
      : 'This value runs on into a line with a colon. If that line is a key, indent it less; if not, put the value in quotes.';
  }
  if (code === 'TAB_AS_INDENT') return 'YAML cannot be indented with tabs. Use spaces.';
  const hint =
    code === 'UNEXPECTED_TOKEN' || code === 'BAD_SCALAR_START' ? ' If this is text, put all of it in quotes.' : '';
  return `The YAML cannot be read: ${message}.${hint}`;
}

interface Inspection {
  duplicates: { key: string; offset: number }[];
  fault?: { message: string; offset: number };
}

function inspect(document: Document): Inspection {
  const found: Inspection = { duplicates: [] };
  const anchors = new Set<string>();
  visit(document, (_, node) => {
    if (!isNode(node)) return;
    if (node.anchor) anchors.add(node.anchor);
    if ('resolve' in node && !anchors.has(node.source)) {
      const message = `YAML takes "*${node.source}" for an alias, and no anchor has that name. Put the value in quotes.`;
      found.fault ??= { message, offset: node.range?.[0] ?? 0 };
    }
    if (!isMap(node)) return;
    const keys = new Set<string>();
    for (const { key } of node.items) {
      if (!isScalar(key) || typeof key.value === 'symbol') continue;
      const [name, offset] = [String(key.value ?? key.source), key.range?.[0] ?? 0];
      key.value = name;
      if (name === '__proto__') found.fault ??= { message: 'A key cannot be called "__proto__".', offset };
      if (keys.has(name)) found.duplicates.push({ key: name, offset });
      keys.add(name);
    }
  });
  return found;
}

/** Where the deepest part of `path` that exists is written: a mapping's key, or a list's item. */
function offsetOf(document: Document, path: Path): number {
  let node: unknown = document.contents;
  let offset = 0;
  for (const part of path) {
    const pair = isMap(node) ? node.items.findLast(({ key }) => isScalar(key) && key.value === part) : undefined;
    node = isSeq(node) ? node.items[Number(part)] : pair?.value;
    const written = pair ? pair.key : node;
    if (!isNode(written)) break;
    offset = written.range?.[0] ?? offset;
  }
  return offset;
}
