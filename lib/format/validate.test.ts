import { describe, expect, test } from 'vitest';
import { LIMITS } from './limits.ts';
import { RUNTIME_BLOCK } from './runtime-block.ts';
import { end, folderOf, sha256, skillOf, task, valid, validate } from './testing/skills.ts';
import { addStep, addToFrontmatter, edit, run, SKILL, whole } from './testing/spoil.ts';
import { validateSkill } from './validate.ts';

const kindsOf = ({ issues }) => issues.map(({ kind }) => kind);
const link = (name, next) => task(name, {}, { [name]: 'string' }, next);

describe('several mistakes', () => {
  test('are reported together where they are independent', () => {
    const text = SKILL['SKILL.md'].replace('name: demo', 'name: other').replace('calm: reply', 'calm: nowhere');
    expect(kindsOf(run({ 'SKILL.md': text, 'scripts/file.mjs': undefined }))).toEqual([
      'name_mismatch',
      'unknown_step_reference',
      'missing_resource',
    ]);
  });

  test('a cut-off chain is one issue, at its head, in whatever order it is written', () => {
    const { issues } = validate(skillOf([link('a', 'end'), link('d', 'end'), link('b', 'c'), link('c', 'd'), end()]));
    expect(issues).toMatchObject([{ kind: 'unreachable_step', location: 'body:$.steps[2]' }]);
  });

  test('a closed loop is one issue, and not one for each step that leads to it', () => {
    const { issues } = validate(skillOf([link('a', 'b'), link('b', 'c'), link('c', 'd'), link('d', 'c'), end()]));
    expect(issues).toMatchObject([{ kind: 'no_path_to_end', location: 'body:$.steps[2]' }]);
  });

  test('a slip in a template that two steps share is one issue', () => {
    const skill = skillOf([link('a', 'b'), link('b', 'end'), end()], { 'assets/task.md': '{assets[x]}' });
    expect(kindsOf(validate(skill))).toEqual(['unknown_asset_stem']);
  });

  test('a misnamed interpreter is one issue, however many scripts use it', () => {
    const second =
      '{name: b, kind: execution, description: x, inputs: [], script: scripts/file.mjs, command: [node], inputs_to: end}';
    const text = addStep(second)['SKILL.md'].replace('end # after a ticket', 'b').replace('name: node', 'name: nodejs');
    expect(kindsOf(run(whole(text)))).toEqual(['undeclared_launcher']);
  });
});

describe('a published runtime block is known by its hash', () => {
  const block = '# Published\n- **`end`**: stop.';
  const hashingTo = (hash) =>
    validateSkill(folderOf({ ...SKILL, ...edit(RUNTIME_BLOCK, block) }), (data) =>
      data === block ? hash : sha256(data),
    );

  test.each([
    ['0.6a1', 'b625e7a169315a9b5f8798a1205449ecd929bd060fdb43cf67868609162a936f', [], true],
    ['0.6a0', '7c63ad5830d619541498163b459338dc7359ad74e160ba5bf26a6b4091f0a79c', ['runtime_block_outdated'], true],
    ['0.5a1', 'f94c9a132dad99f2e89a03de4c2b1ac0d35a5853b5a32cbba022df50d2bc7602', ['runtime_block_outdated'], false],
  ])('%s', (_, hash, kinds, runs) => {
    const validation = hashingTo(hash);
    expect(kindsOf(validation)).toEqual(kinds);
    expect(validation.procedure !== undefined).toBe(runs);
  });
});

describe('limits', () => {
  const padded = (count) => Object.fromEntries(Array.from({ length: count - 4 }, (_, n) => [`source/${n}`, '']));

  test('5,000 files pass, and one more does not', () => {
    expect(run(padded(LIMITS.skillFiles)).issues).toEqual([]);
    expect(run(padded(LIMITS.skillFiles + 1)).issues).toMatchObject([
      { kind: 'limit_exceeded', message: expect.stringContaining('5,000 files') },
    ]);
  });

  test('a skill over 64 MiB is refused', () => {
    const { files } = folderOf(SKILL);
    const large = { path: 'source/large', bytes: new Uint8Array(LIMITS.skillBytes), mode: 0o644 };
    expect(validateSkill({ files: [...files, large] }, sha256).issues).toMatchObject([
      { kind: 'limit_exceeded', message: expect.stringContaining('64 MiB') },
    ]);
  });

  test('2,000 steps pass', () => {
    const last = LIMITS.steps - 2;
    const chain = Array.from({ length: last + 1 }, (_, n) => link(`s${n}`, n < last ? `s${n + 1}` : 'end'));
    expect(valid(validate(skillOf([...chain, end({ s0: 'string' })]))).definition.steps).toHaveLength(LIMITS.steps);
  });

  test.each([
    ['an alias that holds itself', 'x: &x [*x]', '100 levels'],
    ['deep nesting', `x: ${'['.repeat(101)}${']'.repeat(101)}`, '100 levels'],
    ['aliases that multiply a long text', `x: &x ${'a'.repeat(100_000)}\ny: [${'*x,'.repeat(200)}]`, '16 MiB'],
  ])('%s is refused', (_, line, limit) => {
    expect(run(addToFrontmatter(line)).issues).toMatchObject([
      { kind: 'limit_exceeded', message: expect.stringContaining(limit) },
    ]);
  });
});

test('an upload has no folder name to match', () => {
  expect(run(edit('name: demo', 'name: other'), { name: undefined }).procedure.meta.name).toBe('other');
});

test('a path given twice is refused', () => {
  const { files } = folderOf(SKILL);
  expect(validateSkill({ files: [...files, files[1]] }, sha256).issues).toMatchObject([
    { kind: 'unsafe_path', path: 'scripts/file.mjs' },
  ]);
});
