import { expect, test } from 'vitest';
import { modelServer, TEST_KEY } from '../../lib/models/testing/model-server.ts';
import { CLAIM, refund, YES } from '../support/approvals.ts';
import { machine } from '../support/machine.ts';
import { serve } from '../support/server.ts';

test('a folder run stops at an approval and says why, and a test case may answer it', async () => {
  const box = machine();
  box.skill({
    ...refund(),
    'tests/paid.yaml': JSON.stringify({
      name: 'Paid',
      input: CLAIM,
      answers: { 'sign-off': YES, tell: { note: 'Paid' } },
      scripts: { pay: { paid: 900 } },
      expect: { result: YES },
    }),
  });
  const { json: stopped } = await box.aip('run', './demo', '-i', CLAIM, '--wait', '--interactive');
  expect(stopped.approval).toMatchObject({ from: 'nobody', message: expect.stringContaining('Publish the procedure') });
  const { json: refused } = await box.aip('resume', stopped.run_id, '-i', YES);
  expect(refused).toMatchObject({ kind: 'forbidden', message: stopped.approval.message });
  expect((await box.aip('resume', stopped.run_id, '--wait')).json).toEqual(stopped);
  expect(box.marks()).toEqual([]);
  expect((await box.aip('test', './demo')).code).toBe(0);
});

test("a run that waits goes on with another person's answer, and no model is asked", async () => {
  const [api, model] = [await serve(), await modelServer([])];
  await api.publish(refund());
  const requester = machine(await api.user('requester', ['run']), {
    TYPESAFE_API_KEY: TEST_KEY,
    ...model.env,
  });
  const approver = machine(await api.user('approver', ['review']));
  const { run_id } = (await requester.aip('run', 'demo', '-i', CLAIM)).json;
  const waiting = requester.aip('resume', run_id, '--wait');

  expect((await approver.aip('runs', '--awaiting', 'approval')).stdout).toContain(run_id);
  expect((await approver.aip('runs', '--awaiting', 'review')).stdout).not.toContain(run_id);
  expect((await approver.aip('resume', run_id, '--comment', 'Alone')).json.invalid).toEqual(['comment']);
  expect((await approver.aip('resume', run_id, '-i', YES, '--comment', 'Seen the invoice')).code).toBe(0);
  expect((await waiting).json).toMatchObject({ paused: 'client_task', step: 'tell' });
  expect([requester.marks().length, approver.marks(), model.requests]).toEqual([1, [], []]);
  expect((await approver.aip('runs', run_id)).stdout).toMatch(/approval answered by approver.*Seen the invoice/s);
  expect((await machine(api).aip('governance', 'approvals', '--csv')).stdout).toContain('"Seen the invoice"');
});
