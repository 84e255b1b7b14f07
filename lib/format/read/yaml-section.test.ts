import { describe, expect, test } from 'vitest';
import { FRONTMATTER, skillMd, valid, validate } from '../testing/skills.ts';

const body = ({
  question = '{type: noul, instructions: x}',
  extra = '',
  branches = 'true: end, false: ask',
} = {}) => `purpose: x
trigger_when: [x]
steps:
  - name: ask
    kind: decision
    description: x
    inputs: []
    questions:
      q: ${question}
    inputs_to: by
    ${extra}
  - {name: by, kind: router, description: x, branch_on: q, branches: {${branches}}}
  - {name: end, kind: end, inputs: []}
`;

const read = (text) => validate({ 'SKILL.md': text });
const stepsOf = (parts) => valid(read(skillMd(body(parts)))).definition.steps;

describe('YAML as people type it', () => {
  const retyped = [
    ['a byte order mark', (text) => `\uFEFF${text}`],
    ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
    ['spaces at the ends of lines', (text) => text.replaceAll('\n', '  \n')],
    ['a yml fence', (text) => text.replace('```yaml', '```yml')],
    ['no last newline', (text) => text.trimEnd()],
  ];

  test.each(retyped)('%s changes nothing', (_, retype) => {
    const text = skillMd(body());
    expect(valid(read(retype(text))).definition).toEqual(valid(read(text)).definition);
  });

  test.each(retyped)('%s moves no issue', (_, retype) => {
    const text = skillMd(body({ branches: 'true: end, false: nowhere' }));
    expect(read(text).issues).toHaveLength(1);
    expect(read(retype(text)).issues).toEqual(read(text).issues);
  });

  test.each(['true: end, false: ask', '"true": end, "false": ask', 'yes: end, no: ask', 'True: end, OFF: ask'])(
    "a boolean's branches may be %s",
    (branches) => expect(stepsOf({ branches })[1].branches).toEqual({ true: 'end', false: 'ask' }),
  );

  test('yes and no stay words where they are labels', () => {
    const [ask, by] = stepsOf({
      question: '{type: choice, instructions: x, criteria: {yes: , no: , null: }}',
      branches: 'yes: end, no: ask, null: ask',
    });
    expect(ask.questions.q.criteria).toEqual({ yes: null, no: null, null: null });
    expect(by.branches).toEqual({ yes: 'end', no: 'ask', null: 'ask' });
  });

  test("a score's branches are bare numbers, and its levels may look like any type", () => {
    const [ask, by] = stepsOf({
      question: '{type: score, instructions: x, criteria: [no, 1]}',
      branches: '0: end, 1.0: ask',
    });
    expect(ask.questions.q.criteria).toEqual(['no', '1']);
    expect(by.branches).toEqual({ 0: 'end', 1: 'ask' });
  });

  test.each(['true: a, false: b', 'yes: a, no: b'])("a noul's criteria may be %s", (criteria) => {
    const [ask] = stepsOf({ question: `{type: noul, instructions: x, criteria: {${criteria}}}` });
    expect(ask.questions.q.criteria).toEqual({ true: 'a', false: 'b' });
  });

  test.each([
    ['history: yes', { history: true }],
    ['history: "true"', { history: true }],
    ['history: off', { history: false }],
    ['thresholds: {q: .2}', { thresholds: { q: 0.2 } }],
    ['thresholds: {q: "0"}', { thresholds: { q: 0 } }],
    ['thresholds:', { thresholds: {} }],
  ])('%s', (extra, expected) => expect(stepsOf({ extra })[0]).toMatchObject(expected));

  test('version: 3.10 keeps its zero', () => {
    const text = skillMd(
      `requires: {interpreter: {name: python, version: 3.10}}\n${body()}`,
      `${FRONTMATTER}  version: 1.10\n`,
    );
    const { requires, frontmatter } = valid(read(text)).definition;
    expect([requires.interpreter.version, frontmatter.metadata.version]).toEqual(['3.10', '1.10']);
  });

  test('of two equal keys the later counts, with a warning', () => {
    const validation = read(skillMd(body({ extra: 'description: later' })));
    expect(validation.issues).toMatchObject([{ kind: 'duplicate_key', severity: 'warning' }]);
    expect(valid(validation).start.description).toBe('later');
  });

  test('anchors and merges work, and a key beside a merge is no duplicate', () => {
    const question = '&q {type: noul, instructions: x}\n      same: *q\n      other: {<<: *q, instructions: y}';
    const validation = read(skillMd(body({ question })));
    expect(validation.issues).toEqual([]);
    expect(valid(validation).start.questions).toEqual({
      q: { type: 'noul', instructions: 'x' },
      same: { type: 'noul', instructions: 'x' },
      other: { type: 'noul', instructions: 'y' },
    });
  });

  test('a fence inside a block of text does not end the procedure', () => {
    const text = skillMd(body().replace('purpose: x', 'purpose: |\n  ```\n  code\n  ```'));
    expect(valid(read(text)).definition.purpose).toBe('```\ncode\n```\n');
  });

  test('the fix for a colon in a long description can be pasted as it stands', () => {
    const description = `${'Handles "money". '.repeat(8)}Use when: refunds`;
    const withDescription = (value) => read(skillMd(body(), FRONTMATTER.replace('A skill for tests.', value)));
    const fix = withDescription(description).issues[0].message.split('in quotes: ')[1];
    expect(valid(withDescription(fix)).meta.description).toBe(description);
  });
});
