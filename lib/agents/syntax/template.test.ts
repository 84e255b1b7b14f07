import { expect, test } from 'vitest';
import { exactFloat } from '../values.ts';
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
  rows: [['x'], [1]],
  votes: { true: 3, null: 4 },
  whole: exactFloat(2),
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
  ['{{#eq a 1}}{{b}}{{else}}n{{/eq}}{{#and a no}}y{{else}}{{a}}{{/and}}{{#not a}}y{{/not}}', '21'],
  ['{{#each rows}}{{#each this}}{{../../a}}{{@../index}}{{/each}}{{/each}}', '1011'],
  [
    '{{#each list}}{{#with this.n}}{{../../b}}{{/with}}{{/each}}{{#with o}}{{#with this}}{{../../a}}{{/with}}{{/with}}',
    '21',
  ],
  ['{{#each whole}}x{{else}}none{{/each}} {{#raw}}{{a}}{{/raw}}', 'none 1'],
  ['{"a":{{{a}}}} {{votes.true}}{{votes.null}}', '{"a":1} 34'],
  ['{{ #if a }}y{{ /if }}{{#if(not a)}}n{{else if(eq a 1)}}1{{/if}}', 'y1'],
  ['{{o.constructor}}{{html.toString}}', ''],
])('%s', ([source, rendered]) => {
  expect(compileTemplate(source)(VALUES)).toBe(rendered);
});

test.for([
  ['a\n{{shout a}}', /there is no helper "shout"/, 12],
  ['a\n\n{{a', /Parse error/, 13],
  ['{{#if a}}x', /a block is not closed/, 11],
  ['\n{{#each}}x{{/each}}', /write {{#each value}}/, 12],
  ['{{if a}}', /write {{#if value}}/, 11],
  ['{{#if a b}}x{{/if}}', /with one value/, 11],
  ['style={{}}', /This is no tag/, 11],
  ['\n{{#if a}}{{/each}}', /if doesn't match each/, 12],
])('%j is refused with its line', ([source, message, line]) => {
  expect(() => compileTemplate(source, 10)).toThrow(
    expect.objectContaining({ message: expect.stringMatching(message), line }),
  );
});
