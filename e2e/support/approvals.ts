import { decision, end, NOUL, router, task } from '../../lib/format/testing/skills.ts';
import { nodeSkill, nodeStep } from './procedures.ts';

export const withMetadata = (skill, metadata) => ({
  ...skill,
  'SKILL.md': skill['SKILL.md'].replace(
    'metadata:\n',
    `metadata:\n${Object.entries(metadata)
      .map(([key, value]) => `  ${key}: ${value}\n`)
      .join('')}`,
  ),
});

/** An approval; then, if yes, a script that marks each time that it pays; then a task. */
export const refund = (metadata = { 'aip-approvals': 'sign-off' }) =>
  withMetadata(
    nodeSkill(
      [
        decision('sign-off', { amount: 'integer' }, { approved: NOUL }, 'by-answer'),
        router('by-answer', 'approved', { true: 'pay', false: 'tell' }),
        nodeStep('pay', { amount: 'integer' }, { paid: 'integer' }, 'tell'),
        task('tell', { approved: 'boolean' }, { note: 'string' }, 'end'),
        end({ approved: 'boolean', note: 'string' }),
      ],
      'mark(); give({ paid: stdin.state.amount });',
    ),
    metadata,
  );

export const CLAIM = { amount: 900 };
export const YES = { approved: true };
