import {
  Composer,
  type CST,
  type Document,
  isAlias,
  isCollection,
  isNode,
  isPair,
  isScalar,
  Lexer,
  type LineCounter,
  type Node,
  Parser,
  Scalar,
} from 'yaml';
import { inMib, LIMITS, withCommas } from '../limits.ts';

/** Stops the reading of a YAML text at a place in it. */
export class YamlFault extends Error {
  readonly offset: number;
  readonly isLimit: boolean;

  constructor(message: string, offset: number, isLimit = false) {
    super(message);
    this.offset = offset;
    this.isLimit = isLimit;
  }
}

const TOO_DEEP = `The YAML is nested deeper than the limit of ${LIMITS.jsonDepth} levels, or an alias holds itself.`;
const TOO_LONG = `The YAML is over the limit of ${withCommas(LIMITS.yamlTokens)} tokens, with its aliases written out.`;
const TOO_LARGE = `The YAML's aliases add more than the limit of ${inMib(LIMITS.valueBytes)}.`;
/** The parser's stack also holds the document, and the scalar that is being read. */
const DEEPEST_STACK = LIMITS.jsonDepth + 2;

/** A tree takes hundreds of times the memory of its text, so the limits are applied as it grows. */
function* boundedTokens(text: string, lines: LineCounter): Generator<CST.Token> {
  const parser = new Parser(lines.addNewLine);
  lines.addNewLine(0);
  let count = 0;
  for (const lexeme of new Lexer().lex(text)) {
    if (++count > LIMITS.yamlTokens) throw new YamlFault(TOO_LONG, parser.offset, true);
    for (const token of parser.next(lexeme)) {
      yield token;
      if (token.type === 'error') return;
    }
    if (parser.stack.length > DEEPEST_STACK) throw new YamlFault(TOO_DEEP, parser.offset, true);
  }
  yield* parser.end();
}

/** The composer makes an Error of each slip, and a stack is most of what one costs. */
function withoutStacks<Result>(act: () => Result): Result {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    return act();
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}

/** Every scalar but null stays the text that was typed. */
export function parseBounded(text: string, lines: LineCounter): Document.Parsed {
  const composer = new Composer({
    schema: 'failsafe',
    customTags: ['null'],
    resolveKnownTags: false,
    merge: true,
    uniqueKeys: false,
    logLevel: 'error',
  });
  const [document, second] = withoutStacks(() => {
    const [first, next] = composer.compose(boundedTokens(text, lines), true, text.length);
    return [first, next];
  });
  if (second && document?.errors.length === 0)
    throw new YamlFault('A second YAML document starts here. Remove the "---" or "..." line.', second.range[0]);
  return document as Document.Parsed;
}

interface Size {
  nodes: number;
  characters: number;
  depth: number;
}

/**
 * Puts each alias's node in its place. A short text can stand for a value that is endless or too large to
 * store, so what the whole would come to is added up, and never built.
 */
export function expandAliases(document: Document, text: string): void {
  const anchors = new Map<string, Node>();
  const sizes = new Map<Node, Size>();

  function expand(node: unknown, parent: Size): unknown {
    if (!isNode(node)) return node;
    const offset = node.range?.[0] ?? 0;
    const target = isAlias(node) ? anchors.get(node.source) : node;
    if (!target) {
      const message = `YAML takes "${node}" for an alias, and no anchor has that name. Put the value in quotes.`;
      throw new YamlFault(message, offset);
    }
    const size = target === node ? measure(node) : sizes.get(target);
    if (!size || size.depth > LIMITS.jsonDepth) throw new YamlFault(TOO_DEEP, offset, true);
    parent.nodes += size.nodes;
    parent.characters += size.characters;
    parent.depth = Math.max(parent.depth, size.depth + 1);
    if (parent.nodes > LIMITS.yamlTokens) throw new YamlFault(TOO_LONG, offset, true);
    if (parent.characters > text.length + LIMITS.valueBytes) throw new YamlFault(TOO_LARGE, offset, true);
    return target;
  }

  /** A mapping as a key, which is what `{{name}}` is, would be written out anew at each level. */
  const asKey = (key: unknown): unknown =>
    isCollection(key) ? new Scalar(text.slice(key.range?.[0], key.range?.[1])) : key;

  function measure(node: Node): Size {
    const size = {
      nodes: 1,
      characters: isScalar(node) ? (node.source?.length ?? 0) : 0,
      depth: isScalar(node) ? 0 : 1,
    };
    if (node.anchor) anchors.set(node.anchor, node);
    if (isCollection(node)) {
      node.items = node.items.map((item) =>
        isPair(item)
          ? Object.assign(item, { key: asKey(expand(item.key, size)), value: expand(item.value, size) })
          : expand(item, size),
      );
    }
    if (node.anchor) sizes.set(node, size);
    return size;
  }

  expand(document.contents, { nodes: 0, characters: 0, depth: 0 });
}
