import { expect, test } from 'vitest';
import { groupChanges } from './replay-groups.ts';

test('runs that read the same are one group, and those that diverge come first', () => {
  const changes = [
    ['a', 'undetermined', 'answered', 'pay.py has changed'],
    ['b', 'undetermined', 'failed', 'pay.py has changed'],
    ['c', 'diverged', 'tell', 'end'],
    ['d', 'diverged', 'send', 'end'],
  ].map(([run_id, outcome, was, now]) => ({ run_id, outcome, step: 'pay', was, now }));
  expect(groupChanges({ changes }).map(({ run_ids }) => run_ids)).toEqual([['c'], ['d'], ['a', 'b']]);
});
