import Handlebars from 'handlebars';
import { LineError, messageOf } from '../errors.ts';
import { isExact, isTable, toJson } from '../values.ts';

// AIPACK renders with Rust's Handlebars. This file makes handlebars.js agree with it.

export type Template = (values: unknown) => string;

const plainNumber = (value: unknown): unknown => (isExact(value) ? Number(value.value) : value);

function sizeOf(value: unknown): number {
  if (typeof value === 'string') return Buffer.byteLength(value);
  return Array.isArray(value) || isTable(value) ? Object.keys(value).length : 0;
}

const isTruthy = (value: unknown): boolean =>
  Array.isArray(value) || isTable(value) ? sizeOf(value) > 0 : Boolean(plainNumber(value));

function show(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(show).join(', ')}]`;
  return isTable(value) ? '[object]' : String(value ?? '');
}

const areEqual = (a: unknown, b: unknown): boolean => toJson(plainNumber(a)) === toJson(plainNumber(b));
const ordered =
  (holds: (a: number, b: number) => boolean) =>
  (a: unknown, b: unknown): boolean =>
    (a ?? undefined) !== undefined &&
    (b ?? undefined) !== undefined &&
    holds(plainNumber(a) as number, plainNumber(b) as number);

const branch = (wanted: boolean) =>
  function (this: unknown, value: unknown, options?: Handlebars.HelperOptions): string {
    if (!options) throw new Error('#if and #unless take one value');
    const holds = isTruthy(value) || (options.hash.includeZero === true && plainNumber(value) === 0);
    return holds === wanted ? options.fn(this) : options.inverse(this);
  };

const SHOW = '$show';
const engine = Handlebars.create();
engine.registerHelper({
  [SHOW]: show,
  if: branch(true),
  unless: branch(false),
  with(this: unknown, value: unknown, { fn, inverse, data }: Handlebars.HelperOptions) {
    return isTruthy(value) ? fn(value, { data, blockParams: [value] }) : inverse(this);
  },
  raw: ({ fn }: Handlebars.HelperOptions) => fn(undefined),
  log: () => '',
  eq: areEqual,
  ne: (a: unknown, b: unknown) => !areEqual(a, b),
  gt: ordered((a, b) => a > b),
  gte: ordered((a, b) => a >= b),
  lt: ordered((a, b) => a < b),
  lte: ordered((a, b) => a <= b),
  and: (...values: unknown[]) => values.slice(0, -1).every(isTruthy),
  or: (...values: unknown[]) => values.slice(0, -1).some(isTruthy),
  not: (value: unknown) => !isTruthy(value),
  len: sizeOf,
});

/** Sends whatever is printed through `show`, and refuses a helper that does not exist, with its line. */
class Printing extends Handlebars.Visitor {
  override MustacheStatement(node: hbs.AST.MustacheStatement): void {
    const { path, params, hash, loc } = node;
    const value = params.length > 0 || hash ? { type: 'SubExpression', path, params, hash, loc } : path;
    const helper = { type: 'PathExpression', data: false, depth: 0, parts: [SHOW], original: SHOW, loc };
    Object.assign(node, { path: helper, params: [value], hash: undefined });
    super.MustacheStatement(node);
  }

  override SubExpression(node: hbs.AST.SubExpression): void {
    checkHelper(node);
    super.SubExpression(node);
  }

  override BlockStatement(node: hbs.AST.BlockStatement): void {
    if (node.params.length > 0) checkHelper(node);
    super.BlockStatement(node);
  }
}

function checkHelper({ path: { original }, loc }: hbs.AST.SubExpression | hbs.AST.BlockStatement): void {
  if (!Object.hasOwn(engine.helpers, original))
    throw new LineError(`there is no helper "${original}". To keep braces as text, write \\{{`, loc.start.line);
}

const TAG = /\{\{\{\{raw\}\}\}\}.*?\{\{\{\{\/raw\}\}\}\}|(?<![\\{])(\{\{(?![{!])[^{}]*\}\})(\}?)/gs;

/** Rust's parser reads `{{x}}}` as a value and a brace, and `list.0` as an index. */
const inJsSyntax = (source: string): string =>
  source.replace(TAG, (whole, tag: string | undefined, brace: string) => {
    if (!tag) return whole;
    const indexed = tag.replace(/"[^"]*"|'[^']*'|(?<=[a-z_\]][\w.]*)\.(\d+)(?![\w-])/gi, (kept, index) =>
      index ? `.[${index}]` : kept,
    );
    return brace ? `${indexed}{{!}}}` : indexed;
  });

/** `linesAbove` is how many lines of the file come before the template. */
export function compileTemplate(source: string, linesAbove = 0): Template {
  if (!source.includes('{{')) return () => source;
  const located = <Result>(act: () => Result): Result => {
    try {
      return act();
    } catch (error) {
      const { line, lineNumber } = error as { line?: number; lineNumber?: number };
      const message = messageOf(error);
      const within = line ?? lineNumber ?? Number(/ on line (\d+)/.exec(message)?.[1] ?? 1);
      throw new LineError(`Handlebars: ${message.replace(/ on line \d+| - \d+:\d+$/, '')}`, linesAbove + within);
    }
  };
  const render = located(() => {
    const tree = engine.parseWithoutProcessing(inJsSyntax(source));
    new Printing().accept(tree);
    return engine.compile(tree, { noEscape: true });
  });
  return (values) =>
    located(() => render(values, { allowProtoMethodsByDefault: false, allowProtoPropertiesByDefault: false }));
}
