import { expect, test } from 'vitest';
import { end, procedureOf, task } from '../testing/skills.ts';
import { parseTemplate, renderTemplate } from './template.ts';

const VALUES = {
  text: 'hi',
  braces: '{text} {{',
  quoted: "it's",
  count: 3,
  no: false,
  empty: '',
  list: ['a', 1],
  order: { id: 7, lines: [{ sku: 'x' }], note: null, 'a.b': 'dot' },
};
const render = (text) => renderTemplate(parseTemplate(text), VALUES);

test.each([
  ['{text}, {count} {no}{empty}', 'hi, 3 false'],
  ['{list} {order[note]} {order[lines]}', '["a",1] null [{"sku":"x"}]'],
  ['{order[lines][0][sku]} {order.id} {list[1]} {order[a.b]}', 'x 7 1 dot'],
  ['{{text}} {{{text}}} }}', '{text} {hi} }'],
  ['{{"a": {{"b": {count}}}}}', '{"a": {"b": 3}}'],
  ['{"a": {"b": {count}}}', '{"a": {"b": 3}}'],
  ['{braces}', '{text} {{'],
  ['{text!r} {quoted!r} {count!r} {text!s}', `'hi' "it's" 3 hi`],
  ['{count:.2f} {text:>4} {text!r:<5}|', "3.00   hi 'hi' |"],
  ['日本語 😀 {text}', '日本語 😀 hi'],
])('%s', (template, text) => {
  expect(render(template)).toEqual({ text, warnings: [] });
});

test.each([
  '{unknown}',
  '{',
  '}',
  '{}',
  '{0}',
  '{ text }',
  '{"k": 1}',
  '{"a": {"b": 1}}',
  'p { color: red }',
  '{constructor}',
  '{text',
])('%s stays as written', (template) => expect(render(template)).toEqual({ text: template, warnings: [] }));

test.each([
  '{order[total]}',
  '{list[2]}',
  '{list[length]}',
  '{order.constructor}',
  '{text[0]}',
  '{text:.2f}',
  '{count:#x}',
])('%s stays as written, with one warning', (template) => {
  const twice = `${template} ${template}`;
  expect(render(twice)).toEqual({ text: twice, warnings: [expect.stringContaining(template)] });
});

test("a task sees its assets and the skill's meta, which shadow inputs of those names", () => {
  const procedure = procedureOf(
    [task('a', { meta: 'string' }, { out: 'string' }, 'end', { assets: ['assets/rules.v2.md'] }), end()],
    {
      'assets/task.md': '\uFEFF{meta.name} {meta.version}\r\n{assets[rules.v2]}',
      'assets/rules.v2.md': 'Keep {meta.name}.',
    },
  );
  expect(procedure.renderTask(procedure.start, { meta: 'input' }).text).toBe('demo 0.6a1\nKeep {meta.name}.');
});
