import { expect, test } from 'vitest';
import { decision, end, NOUL, router, script, skillOf, task, valid, validate } from './testing/skills.ts';

const STEPS = [
  decision('sign-off', {}, { approved: NOUL }, 'by-answer'),
  router('by-answer', 'approved', { true: 'pay', false: 'tell' }),
  script('pay', {}, { paid: 'integer' }, 'tell'),
  task('tell', {}, { note: 'string' }, 'end'),
  end(),
];

function withLines(lines) {
  const skill = skillOf(STEPS);
  return validate({ ...skill, 'SKILL.md': skill['SKILL.md'].replace('"0.6a1"\n', `"0.6a1"\n${lines}\n`) });
}

test.each(['"sign-off, tell"', 'sign-off tell', 'sign-off;tell,'])('%s names two approvals', (names) => {
  const { approvals, forWorkers } = valid(
    withLines(`  aip-approvals: ${names}\n  aip-executor: Worker\n  aip-team: x`),
  );
  expect([[...approvals], forWorkers]).toEqual([['sign-off', 'tell'], true]);
});

test.each([
  ['  aip-approvals: signoff', 'which is no step. Did you mean "sign-off"?'],
  ['  aip-approvals: pay', 'whose kind is execution'],
  ['  aip-approvals: by-answer', 'whose kind is router'],
  ['  aip-approvals: ""', 'names no step'],
  ['  aip-approvals: [sign-off]', 'must be text'],
  ['  aip-approval: sign-off', 'Did you mean "aip-approvals"?'],
  ['  AIP_Executor: worker', 'Did you mean "aip-executor"?'],
  ['aip-approvals: sign-off', 'under "metadata:"'],
  ['  aip-executor: workers', 'can only be "worker"'],
])('%s is one error, on its line', (lines, message) => {
  const { issues, procedure } = withLines(lines);
  expect(issues).toMatchObject([{ kind: 'invalid_metadata', line: 6, message: expect.stringContaining(message) }]);
  expect(procedure).toBeUndefined();
});
