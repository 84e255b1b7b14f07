import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { AgentError, LineError } from '../errors.ts';
import { toJson } from '../values.ts';
import { parseAgentFile } from './agent-file.ts';
import { formatTable, parseTable } from './csv.ts';
import { applyHunks, applySearchBlocks } from './edits.ts';
import { joinLines, scanFences } from './fences.ts';
import { parseLooseJson } from './json.ts';
import { findTags } from './tags.ts';
import { compileTemplate } from './template.ts';

const holds = (arbitrary, check) =>
  fc.assert(
    fc.property(arbitrary, (value) => void check(value)),
    { seed: 6, numRuns: 500 },
  );
const soup = (...pieces) =>
  fc.string({
    unit: fc.oneof({ weight: 9, arbitrary: fc.constantFrom(...pieces) }, fc.string({ unit: 'binary', maxLength: 2 })),
    size: 'medium',
    maxLength: 30,
  });
const F = '```';

describe('any text is read, or refused with a message of ours', () => {
  const MARKDOWN = [
    '\n',
    '\n# Data\n',
    '\n#output\n',
    '\n# User',
    '\n# x\n',
    '`',
    `\n${F}`,
    `\n${F}lua\n`,
    '~~~lua',
    ' ',
  ];
  test.for([
    ['an agent', parseAgentFile, MARKDOWN],
    ['JSON', parseLooseJson, [...`{}[],:"'\\\n 1-.ae`, '//', '/*', '*/', 'null']],
    [
      'a template',
      (text) => compileTemplate(text)({ a: [1] }),
      ['{{', '}}', '{{#if a}}', '{{/if}}', '{{#each a}}', '{{/each}}', 'else', ...'{}a.0 ()\\!>@"\n'],
    ],
    [
      'changes',
      (text) => applySearchBlocks('a\n', text),
      ['<<<<<<< SEARCH\n', '=======\n', '>>>>>>> REPLACE\n', 'a\n'],
    ],
  ])('%s', ([, parse, pieces]) =>
    holds(soup(...pieces), (text) => {
      try {
        parse(text);
      } catch (error) {
        expect(error).toBeInstanceOf(error.line ? LineError : AgentError);
        expect(error.line ?? 1).toBeLessThanOrEqual(text.split(/\r\n?|\n/).length);
        expect(error.message).not.toMatch(/Cannot read prop|is not a function|is not iterable/);
      }
    }),
  );

  test('finding fences loses no text', () =>
    holds(soup(...MARKDOWN), (text) => expect(joinLines(scanFences(text))).toBe(text)));
});

test("an agent's stages come back as written, with each line of code at its number", async () => {
  const lines = (...kinds) => fc.array(fc.constantFrom('', 'é', '## Data', ' # Output', ...kinds));
  const stage = fc.oneof(
    fc.record({
      heading: fc.constantFrom('Before All', 'Data', 'Output', 'After All'),
      code: lines('# User', F, `${F}lua`),
    }),
    fc.record({
      heading: fc.constantFrom('System', 'User', 'Model'),
      prompt: lines('# Notes', `${F}\n# Output\n${F}`),
    }),
  );
  await holds(fc.array(stage), (stages) => {
    const source = stages
      .flatMap(({ heading, code, prompt }) => [
        `# ${heading}`,
        ...(prompt ?? ['a note', `${F}\`lua`, ...code, `${F}\``]),
      ])
      .map((line) => `${line}\n`)
      .join('');
    const { parts, code } = parseAgentFile(source);
    expect(parts.map(({ template }) => template)).toEqual(
      stages.flatMap(({ prompt }) => prompt?.map((line) => `${line}\n`).join('') ?? []),
    );
    const sourceLines = source.split('\n');
    for (const name of ['Before All', 'Data', 'Output', 'After All']) {
      const inPlace = (code[name] ?? '').split('\n').filter((line, index) => line && line === sourceLines[index]);
      expect(inPlace).toEqual(stages.flatMap((each) => (each.heading === name ? each.code : [])).filter(Boolean));
    }
  });
});

test('loose JSON means what its strict form does, and a part of it is never taken for the whole', async () => {
  const gap = fc.constantFrom(' ', '\n', '/* " */', "// ' ]\n");
  const value = fc.array(fc.jsonValue({ maxDepth: 3 }), { maxLength: 3 });
  await holds(fc.tuple(value, gap, fc.nat()), ([given, between, cut]) => {
    const strict = JSON.stringify(given, null, 1);
    const loose = strict.replace(/,?\n/g, () => ` ${between}`);
    expect(toJson(parseLooseJson(loose))).toBe(toJson(parseLooseJson(strict)));
    expect(() => parseLooseJson(loose.slice(0, 1 + (cut % (loose.length - 1))))).toThrow('this is not JSON');
  });
});

test('a tag is found whole, whatever is around and inside it', async () => {
  const text = soup('<', '>', '</', '<b>', '<b c="', '"', '/>', ' ', '\n').filter((each) => !each.includes('A'));
  await holds(fc.tuple(text, text), ([around, content]) =>
    expect(findTags(`${around}<A k='>'>${content}</A>${around}`, ['A'])).toEqual({
      tags: [{ tag: 'A', attrs: { k: '>' }, content }],
      rest: around + around,
    }),
  );
});

test('a CSV that we write is read back as it was', async () => {
  const cell = soup(...`,;\t"'=-\r\n a1`, 'sep=');
  const row = fc.tuple(cell, cell).filter((cells) => cells.every((each) => each.trim()));
  await holds(fc.tuple(row, fc.array(row)), ([headers, rows]) => {
    const options = { escape_formulas: true };
    expect(parseTable(formatTable(rows, options, headers), options)).toMatchObject({ headers, rows });
  });
});

test('a patch turns the old lines into the new, with either line end', async () => {
  const line = fc.tuple(fc.constantFrom(...' -+'), fc.constantFrom('a', ' a', '', '-b', '+', '@@', '\\'));
  await holds(fc.tuple(fc.array(line), fc.constantFrom('\n', '\r\n')), ([lines, end]) => {
    const without = (mark) => `top${end}${lines.map(([kind, text]) => (kind === mark ? '' : text + end)).join('')}`;
    const patch = ['@@', ' top', ...lines.map((each) => each.join(''))].join('\n');
    expect(applyHunks(without('+'), patch)).toEqual({ content: without('-'), missed: [] });
  });
});
