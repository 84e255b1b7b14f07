import * as z from 'zod';
import { fail, reading } from '../errors.ts';
import { Results } from '../lua/vm.ts';
import {
  type FencedBlock,
  fencedBlocks,
  joinLines,
  type MarkdownLine,
  outerBlockOrRaw,
  scanFences,
  withoutLineEnd,
} from '../syntax/fences.ts';
import { parseLooseJson } from '../syntax/json.ts';
import { parseToml } from '../syntax/toml.ts';
import { isTable, settings, type Table, text } from '../values.ts';
import { type ApiModule, define, extrude } from './define.ts';

function takeBlocks(
  markdown: string,
  isWanted: (block: FencedBlock) => boolean,
): { blocks: FencedBlock[]; rest: string } {
  const lines = scanFences(markdown);
  const blocks = fencedBlocks(lines).filter(isWanted);
  const taken = new Set<MarkdownLine>(blocks.flatMap((block) => block.lines));
  return { blocks, rest: joinLines(lines.filter((line) => !taken.has(line))) };
}

async function metaOf({ lang, content, lines }: FencedBlock): Promise<Table> {
  const body = content.replace(/^.*/, '');
  const parseYaml = lang.startsWith('y') ? (await import('./yaml.ts')).parseYaml : undefined;
  return reading(`the meta block on line ${lines[0]?.number}`, () => {
    const meta = (parseYaml ? parseYaml(body)[0] : lang === 'toml' ? parseToml(body) : parseLooseJson(body)) ?? {};
    return isTable(meta) ? meta : fail('it must hold keys and values');
  });
}

const LINK = /(!?)\[((?:[^[\]]|\[[^[\]]*\])*)\]\(\s*(?:<([^<>]*)>|((?:[^\s()]|\([^\s()]*\))+))(?:\s+"[^"]*")?\s*\)/g;

function refsOf(line: string): Table[] {
  const code = [...line.matchAll(/(?<!`)(`+)(?!`).*?\1/g)];
  return [...line.matchAll(LINK)]
    .filter(({ index }) => !code.some((span) => index > span.index && index < span.index + span[0].length))
    .map(([, image, label, bracketed, bare]) => {
      const target = bracketed ?? bare ?? '';
      const kind = target.startsWith('#') ? 'Anchor' : /^([a-z][a-z\d+.-]+:|\/\/)/i.test(target) ? 'Url' : 'File';
      return { _type: 'MdRef', target, text: label || undefined, inline: image === '!', kind };
    });
}

const blockOptions = z.preprocess(
  (given) => (typeof given === 'string' ? { lang: given } : given),
  settings({ lang: text.nullish(), extrude }),
);

export const md: ApiModule = {
  outer_block_content_or_raw: define({ content: text }, ({ content }) => outerBlockOrRaw(content)),
  extract_blocks: define({ content: text, options: blockOptions }, ({ content, options }) => {
    const { blocks, rest } = takeBlocks(content, ({ lang }) => lang === (options.lang ?? lang));
    const found = blocks.map(({ lang, content }) => ({ _type: 'MdBlock', lang, content }));
    return options.extrude ? new Results(found, rest) : found;
  }),
  extract_meta: define({ content: text.nullish() }, async ({ content }) => {
    if (typeof content !== 'string') return new Results(undefined, undefined);
    const { blocks, rest } = takeBlocks(
      content,
      (block) => /^(toml|json|ya?ml)$/.test(block.lang) && /^[ \t]*(#|\/\/)!meta/.test(block.content),
    );
    return new Results(Object.assign({}, ...(await Promise.all(blocks.map(metaOf)))), withoutLineEnd(rest));
  }),
  extract_refs: define({ content: text.nullish() }, ({ content }) =>
    scanFences(content ?? '').flatMap((line) => (line.role === 'text' ? refsOf(line.text) : [])),
  ),
};
