import { expect, test } from 'vitest';
import { compileTemplate } from './template.ts';

const VALUES = {
  a: 1,
  b: 2,
  zero: 0,
  no: false,
  html: '<&>',
  none: [],
  blank: {},
  list: ['x', { n: 'y' }],
  o: { k: 'v' },
};

test.for([
  ['{{html}} {{{html}}} {{missing.deeper}}|', '<&> <&> |'],
  ['{{a}}{{b}}', '12'],
  ['{ "a": {{a}}} {{o.k~}}}', '{ "a": 1} v}'],
  ['{{o}} {{list}} {{no}} {{zero}}', '[object] [x, [object]] false 0'],
  ['{{list.0}} {{list.1.n}} {{list.[0]}}', 'x y x'],
  ['{{#if zero}}0{{else if none}}1{{else if blank}}2{{else if o}}3{{/if}}', '3'],
  [
    '{{#unless blank}}u{{/unless}}{{#with blank}}w{{else}}e{{/with}}{{#with o as |it|}}{{it.k}}{{../a}}{{/with}}',
    'uev1',
  ],
  [
    '{{#each o}}{{@key}}={{this}}{{/each}} {{#each list as |item i|}}{{i}}{{#if @last}}{{item.n}}{{/if}}{{/each}}',
    'k=v 01y',
  ],
  ['a\n{{#if a}}\nb\n{{/if}}\nc\n', 'a\nb\nc\n'],
  ['{{eq a 1}} {{ne o o}} {{gt b 1.5}} {{gte a b}} {{lt a b}} {{lte missing a}}', 'true false true false true false'],
  ['{{and a none}} {{or zero o}} {{not blank}} {{len list}} {{lookup o "k"}}{{log a}}', 'false true true 2 v'],
  ['\\{{a}} {{{{raw}}}}{{a}}}{{{{/raw}}}} {{! note }}', '{{a}} {{a}}} '],
  ['{{o.constructor}}{{html.toString}}', ''],
])('%s', ([source, rendered]) => {
  expect(compileTemplate(source)(VALUES)).toBe(rendered);
});

test.for([
  ['a\n{{shout a}}', /there is no helper "shout"/, 12],
  ['a\n\n{{a', /Parse error/, 13],
  ['\n{{#if a}}{{/each}}', /if doesn't match each/, 12],
])('%j is refused with its line', ([source, message, line]) => {
  expect(() => compileTemplate(source, 10)).toThrow(
    expect.objectContaining({ message: expect.stringMatching(message), line }),
  );
});
