import Handlebars from 'handlebars';
import { LineError, messageOf } from '../errors.ts';
import { isExact, isTable, toJson } from '../values.ts';

// AIPACK renders with Rust's Handlebars. This file makes handlebars.js agree with it.

export type Template = (values: unknown) => string;

const plainNumber = (value: unknown): unknown => (isExact(value) ? Number(value.value) : value);

function countItems(value: unknown): number {
  if (typeof value === 'string') return Buffer.byteLength(value);
  return Array.isArray(value) || isTable(value) ? Object.keys(value).length : 0;
}

const isTruthy = (value: unknown): boolean =>
  Array.isArray(value) || isTable(value) ? countItems(value) > 0 : Boolean(plainNumber(value));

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
  function (this: unknown, value: unknown, options: Handlebars.HelperOptions): string {
    const holds = isTruthy(value) || (options.hash.includeZero === true && plainNumber(value) === 0);
    return holds === wanted ? options.fn(this) : options.inverse(this);
  };

/** A test gives true or false, and as a block it picks a branch. */
const condition = (holds: (...values: unknown[]) => boolean) =>
  function (this: unknown, ...given: unknown[]): string | boolean {
    const { fn, inverse } = given.pop() as Partial<Handlebars.HelperOptions>;
    const isSo = holds(...given);
    return (isSo ? fn : inverse)?.(this) ?? isSo;
  };

/** handlebars.js counts a level for `../` only if the contexts differ by `!=`, for which `["x"]` is `"x"`. */
function asLevel(value: unknown): unknown {
  if (Array.isArray(value)) return Object.assign([...value], { [Symbol.toPrimitive]: () => Symbol() });
  return isTable(value) ? { ...value } : value;
}

function each(this: unknown, value: unknown, { fn, inverse, data: outer }: Handlebars.HelperOptions): string {
  const entries = Array.isArray(value) ? [...value.entries()] : Object.entries(isTable(value) ? value : {});
  if (entries.length === 0) return inverse(this);
  const pieces = entries.map(([key, item], index) => {
    const data = {
      ...Handlebars.createFrame(outer),
      key,
      index,
      first: index === 0,
      last: index === entries.length - 1,
    };
    return fn(asLevel(item), { data, blockParams: [item, key] });
  });
  return pieces.join('');
}

const BLOCKS = ['if', 'unless', 'each', 'with'];
const SHOW = '$show';
const engine = Handlebars.create();
engine.registerHelper({
  [SHOW]: show,
  if: branch(true),
  unless: branch(false),
  each,
  with(this: unknown, value: unknown, { fn, inverse, data }: Handlebars.HelperOptions) {
    return isTruthy(value) ? fn(asLevel(value), { data, blockParams: [value] }) : inverse(this);
  },
  raw(this: unknown, { fn }: Handlebars.HelperOptions) {
    return fn(this);
  },
  log: () => '',
  eq: condition(areEqual),
  ne: condition((a, b) => !areEqual(a, b)),
  gt: condition(ordered((a, b) => a > b)),
  gte: condition(ordered((a, b) => a >= b)),
  lt: condition(ordered((a, b) => a < b)),
  lte: condition(ordered((a, b) => a <= b)),
  and: condition((...values) => values.every(isTruthy)),
  or: condition((...values) => values.some(isTruthy)),
  not: condition((value) => !isTruthy(value)),
  len: countItems,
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
    if (node.params.length > 0 || BLOCKS.includes(node.path.original)) checkHelper(node);
    super.BlockStatement(node);
  }
}

function checkHelper({ type, path: { original }, params, loc }: hbs.AST.SubExpression | hbs.AST.BlockStatement): void {
  if (!Object.hasOwn(engine.helpers, original))
    throw new LineError(`there is no helper "${original}". To keep braces as text, write \\{{`, loc.start.line);
  if (BLOCKS.includes(original) && (type !== 'BlockStatement' || params.length !== 1))
    throw new LineError(`write {{#${original} value}}…{{/${original}}}, with one value`, loc.start.line);
}

const TAG = /\{\{\{\{raw\}\}\}\}.*?\{\{\{\{\/raw\}\}\}\}|(?<![\\{])(\{\{\{[^{}]*\}\}\}|\{\{(?![{!])[^{}]*\}\})(\}?)/gs;
const LITERAL_KEY = /"[^"]*"|'[^']*'|(?<=[a-z_\]][\w.]*)\.(\d+|true|false|null|undefined|this)(?![\w-])/gi;

/** Rust's parser also reads `{{x}}}` as a value and a brace, `list.0`, `a.true`, `{{ #if a }}` and `{{#if(not a)}}`. */
const inJsSyntax = (source: string): string =>
  source.replace(TAG, (whole, tag: string | undefined, brace: string) => {
    if (!tag) return whole;
    const strict = tag
      .replace(/^(\{\{~?) +(?=[#/>])/, '$1')
      .replace(/^(\{\{~?#?\s*(?:else )?\w+)\(/, '$1 (')
      .replace(LITERAL_KEY, (kept, key) => (key ? `.[${key}]` : kept));
    return brace ? `${strict}{{!}}}` : strict;
  });

/** The parser's own account is a list of the tokens in its grammar. */
const inPlainWords = (message: string): string =>
  message
    .replace(/ on line \d+| - \d+:\d+$/, '')
    .replace(/^Expecting .*, got '(\w+)'$/m, (_, found) =>
      found === 'EOF' ? 'A tag or a block is not closed.' : 'This is no tag. To keep braces as text, write \\{{',
    );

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
      throw new LineError(`Handlebars: ${inPlainWords(message)}`, linesAbove + within);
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
