import { decodeHTMLStrict } from 'entities/decode';
import * as z from 'zod';
import { fail } from '../errors.ts';
import { Results } from '../lua/vm.ts';
import { linesOf, withoutLineEnd } from '../syntax/fences.ts';
import { endWithOneNewline, trimEnd, trimStart } from '../syntax/spacing.ts';
import { count, flag, list, readable, record, settings, text } from '../values.ts';
import { type ApiFunction, type ApiModule, define, extrude } from './define.ts';

/** Nil in, nil out. */
function onText<Shape extends z.ZodRawShape>(
  params: Shape,
  act: (content: string, args: z.output<z.ZodObject<Shape>>) => unknown,
): ApiFunction {
  const { run } = define({ content: z.preprocess(readable, z.string()), ...params }, (args) =>
    act((args as { content: string }).content, args as z.output<z.ZodObject<Shape>>),
  );
  return { run: (args, scope) => (args[0] === undefined ? undefined : run(args, scope)) };
}

const splitAt = (content: string, at: number, length: number): Results =>
  at < 0 ? new Results(content, undefined) : new Results(content.slice(0, at), content.slice(at + length));

const splitAtLine = (find: 'indexOf' | 'lastIndexOf'): ApiFunction =>
  onText({ separator: text }, (content, { separator }) => {
    const lines = linesOf(content);
    const at = lines.map(withoutLineEnd)[find](separator);
    if (at < 0) return new Results(content, undefined);
    return new Results(withoutLineEnd(lines.slice(0, at).join('')), lines.slice(at + 1).join(''));
  });

const withoutFirst = (content: string, lines: number): string => content.split('\n').slice(lines).join('\n');
const withoutLast = (content: string, lines: number): string =>
  lines === 0 ? content : content.split('\n').slice(0, -lines).join('\n').replace(/\r$/, '');

const UNITS = ['B', 'KB', 'MB', 'GB', 'TB', 'PB'] as const;

function formatSize(size: number, lowest: (typeof UNITS)[number]): string {
  let power = UNITS.indexOf(lowest);
  while (power < UNITS.length - 1 && Number((size / 1000 ** power).toFixed(2)) >= 1000) power++;
  return `${(size / 1000 ** power).toFixed(power === 0 ? 0 : 2).padStart(6)} ${UNITS[power]?.padEnd(2)}`;
}

function lineBlocks(content: string, prefix: string, most: number): { blocks: string[]; rest: string } {
  const blocks: string[] = [];
  let [rest, isInBlock] = ['', false];
  for (const line of linesOf(content)) {
    const ended = line.endsWith('\n') ? line : `${line}\n`;
    const isTaken: boolean = line.startsWith(prefix) && (isInBlock || blocks.length < most);
    if (isTaken) blocks.push((isInBlock ? blocks.pop() : '') + ended);
    else rest += ended;
    isInBlock = isTaken;
  }
  return { blocks, rest };
}

function replaceMarkers(content: string, sections: readonly string[]): string {
  let found = 0;
  const replaced = content.replace(/^.*<<START>>[\s\S]*?<<END>>.*$/gm, () => sections[found++] ?? '');
  if (content.split('<<START>>').length - 1 !== found) fail('a <<START>> has no <<END>>');
  if (found !== sections.length) fail(`the text has ${found} marked sections, and ${sections.length} were given`);
  return replaced;
}

const oneNewline = onText({}, endWithOneNewline);
const sizeOptions = z.preprocess(
  (given) => (typeof given === 'string' ? { lowest_unit: given } : given),
  settings({ lowest_unit: z.enum(UNITS).nullish(), trim: flag }),
);
const section = z.preprocess((given) => (given as { content?: unknown } | null)?.content ?? given, text);

export const textModule: ApiModule = {
  trim: onText({}, (content) => trimEnd(trimStart(content))),
  trim_start: onText({}, trimStart),
  trim_end: onText({}, trimEnd),
  split_first: onText({ separator: text }, (content, { separator }) =>
    splitAt(content, content.indexOf(separator), separator.length),
  ),
  split_last: onText({ separator: text }, (content, { separator }) =>
    splitAt(content, content.lastIndexOf(separator), separator.length),
  ),
  split_first_line: splitAtLine('indexOf'),
  split_last_line: splitAtLine('lastIndexOf'),
  ensure: onText({ ends: settings({ prefix: text.nullish(), suffix: text.nullish() }) }, (content, { ends }) => {
    const [prefix, suffix] = [ends.prefix ?? '', ends.suffix ?? ''];
    return (content.startsWith(prefix) ? '' : prefix) + content + (content.endsWith(suffix) ? '' : suffix);
  }),
  ensure_single_trailing_newline: oneNewline,
  ensure_single_ending_newline: oneNewline,
  truncate: onText({ max: count, ellipsis: text.nullish() }, (content, { max, ellipsis }) => {
    const [characters, ending] = [[...content], [...(ellipsis ?? '')].slice(0, max)];
    return characters.length <= max ? content : [...characters.slice(0, max - ending.length), ...ending].join('');
  }),
  remove_first_line: onText({}, (content) => withoutFirst(content, 1)),
  remove_last_line: onText({}, (content) => withoutLast(content, 1)),
  remove_first_lines: onText({ lines: count }, (content, { lines }) => withoutFirst(content, lines)),
  remove_last_lines: onText({ lines: count }, (content, { lines }) => withoutLast(content, lines)),
  extract_line_blocks: onText(
    { options: record(z.object({ starts_with: text, extrude, first: count.nullish() })) },
    (content, { options }) => {
      const { blocks, rest } = lineBlocks(content, options.starts_with, options.first ?? Infinity);
      return new Results(blocks, options.extrude && rest);
    },
  ),
  replace_markers: onText({ sections: list(section) }, (content, { sections }) => replaceMarkers(content, sections)),
  escape_decode: onText({}, (content) => decodeHTMLStrict(content)),
  escape_decode_if_needed: onText({}, (content) => (content.includes('&lt;') ? decodeHTMLStrict(content) : content)),
  format_size: define({ size: count.nullish(), options: sizeOptions }, ({ size, options }) => {
    if (size === undefined || size === null) return undefined;
    const formatted = formatSize(size, options.lowest_unit ?? 'B');
    return options.trim ? formatted.trim() : formatted;
  }),
};
