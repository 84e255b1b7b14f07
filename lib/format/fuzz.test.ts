import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkFiles, pathFault } from './files.ts';
import { isError } from './issues.ts';
import { parseSection } from './read/yaml-section.ts';
import { applySpec } from './template/format-spec.ts';
import { parseTemplate, renderTemplate } from './template/template.ts';
import { fuzz, textOf } from './testing/fuzz.ts';
import { readExample, sha256 } from './testing/skills.ts';
import { validateSkill } from './validate.ts';

const YAML = textOf(
  ...[
    '\n',
    '\n  ',
    '\n- ',
    ': ',
    ' #',
    '---',
    '...',
    '```',
    '&a ',
    '*a',
    '<<: ',
    '? ',
    '!!set ',
    '!!binary ',
    '|',
    '>',
  ],
  ...[
    'list[*]',
    'null',
    '~',
    '__proto__',
    'constructor',
    'toString',
    'end',
    'name',
    'kind',
    'description',
    '%YAML 1.1',
  ],
  ...'[]{},"\'\\\t\r\0\u2028\uFEFF😀',
);

const EDITS = fc.array(
  fc.record({
    how: fc.constantFrom('insert', 'value', 'key', 'drop', 'copy'),
    line: fc.nat(),
    other: fc.nat(),
    text: YAML,
  }),
  { minLength: 1, maxLength: 3 },
);

function edited(original, edits) {
  const lines = original.split('\n');
  // The runtime block is only compared, so edits go to the frontmatter and the procedure.
  const [head, fence] = [lines.indexOf('---', 1), lines.indexOf('```yaml')];
  const open = [...lines.keys()].filter((index) => index <= head || index >= fence);
  for (const { how, line, other, text } of edits) {
    const at = open[line % open.length];
    const cut = other % (lines[at].length + 1);
    lines[at] = {
      insert: lines[at].slice(0, cut) + text + lines[at].slice(cut),
      value: lines[at].replace(/:.*/, () => `: ${text}`),
      key: lines[at].replace(/\w+(?=:)/, () => text),
      drop: '',
      copy: lines[open[other % open.length]],
    }[how];
  }
  return lines.join('\n');
}

test.each(['billing-support', 'expense-approval', 'incident-response'])(
  'a spoilt %s gives a procedure or an error, with every issue inside its file',
  async (name) => {
    const folder = readExample(name);
    const skillMd = folder.files.find(({ path }) => path === 'SKILL.md');
    const original = Buffer.from(skillMd.bytes).toString();
    await fuzz(
      EDITS,
      (edits) => {
        const text = edited(original, edits);
        skillMd.bytes = Buffer.from(text);
        const { procedure, issues } = validateSkill(folder, sha256);
        expect(procedure === undefined).toBe(issues.some(isError));
        for (const { line, column, message } of issues.filter(({ path }) => path === 'SKILL.md')) {
          expect([line > 0, column > 0, line <= text.split(/[\r\n]/).length]).toEqual([true, true, true]);
          expect(message).not.toMatch(/undefined|\[object |call stack/);
        }
      },
      80,
    );
  },
);

test('any YAML gives an issue, or a value that JSON keeps whole', async () => {
  await fuzz(YAML, (text) => {
    const result = parseSection({ text: `a: &a {b: c}\nd: ${text}\n`, firstLine: 1 }, '$', 'invalid_body_yaml');
    if ('kind' in result) expect(result.message).not.toMatch(/undefined|is not a function|call stack/);
    else expect(JSON.parse(JSON.stringify(result.value))).toEqual(result.value);
  });
});

const TEMPLATE = textOf(
  ...'{}{}[].:!r0>9,\n"😀',
  'a',
  '{a}',
  '{a[0]}',
  '{b.c}',
  '{n:',
  '.2f}',
  '__proto__',
  'constructor',
);

test('a template loses nothing but doubled braces, and what is inserted is never expanded', async () => {
  await fuzz(TEMPLATE, (text) => {
    const template = parseTemplate(text);
    const single = (written) => written.replace(/([{}])\1+/g, '$1');
    expect(single(renderTemplate(template, {}).text)).toBe(single(text));
    expect(renderTemplate(template, { a: ['{secret}'], b: { c: null }, n: 0.5, secret: 'X' }).text).not.toContain('X');
  });
});

test('a format either does not suit its value, or fills its width', async () => {
  const spec = fc.tuple(textOf(...'<>^=+- *😀'), fc.nat(30), textOf(...',_.019sdfeEgG%xob'));
  const value = fc.oneof(fc.double({ noNaN: true, noDefaultInfinity: true }), fc.maxSafeInteger(), textOf('a', '😀'));
  await fuzz(fc.tuple(spec, value), ([[before, width, after], given]) => {
    const text = applySpec(given, before.slice(0, 2) + width + after.slice(0, 3));
    if (text === undefined) return;
    expect([...text].length).toBeGreaterThanOrEqual(width);
    expect(text).not.toMatch(/NaN|undefined|Infinity/i);
  });
});

test('paths that pass stay inside the folder, and none lies under another', async () => {
  await fuzz(fc.array(textOf('a', 'a', '/', '/', '.', '..', '-', '\\', 'c:', '\0'), { maxLength: 4 }), (all) => {
    const paths = [...new Set(all)].filter((path) => !pathFault(path));
    for (const path of paths) expect(new URL(`./${path}`, 'file:///skill/').pathname).toBe(`/skill/${path}`);
    const refused = checkFiles(paths.map((path) => ({ path, bytes: new Uint8Array(), mode: 0 })));
    expect(refused.map(({ path }) => path)).toEqual(
      paths.filter((path) => paths.some((other) => other.startsWith(`${path}/`))),
    );
  });
});
