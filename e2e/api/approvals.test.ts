import { expect, test } from 'vitest';
import { verifyLog } from '../../lib/engine/verify.ts';
import { valid, validate } from '../../lib/format/testing/skills.ts';
import { sha256 } from '../../lib/host/crypto.ts';
import { CLAIM, refund, withMetadata, YES } from '../support/approvals.ts';
import { ANGRY, triage } from '../support/procedures.ts';
import { callsTo, kindOf, serve, upload } from '../support/server.ts';

const SURE = { resolver: 'llm', model: 'm', confidence: { billing: 1, tone: 1 } };

async function waiting() {
  const api = await serve();
  await api.publish(refund());
  const [requester, approver] = [
    await api.user('requester', ['run', 'review']),
    await api.user('approver', ['run', 'review']),
  ];
  return { api, requester, approver, run: await requester.start({ input: CLAIM }) };
}

test('the pause tells each caller whether it is theirs, and lists and workers know it for an approval', async () => {
  const { api, requester, approver, run } = await waiting();
  expect(run).toMatchObject({ paused: 'decision', approval: { from: 'another', requested_by: { name: 'requester' } } });
  expect(run.approval.message).toContain(`aip resume ${run.run_id} --wait`);
  expect((await approver.get(`/runs/${run.run_id}`)).pause.approval.from).toBe('you');

  await requester.start({ input: CLAIM, delegate: true });
  expect(await api.get('/runs?awaiting=approval')).toHaveLength(2);
  expect(await api.get('/runs?awaiting=person')).toHaveLength(2);
  expect(await api.must('POST', '/workers/poll', { worker: 'w', host: 'h', all: true, decides: true })).toEqual([]);
});

test('an answer goes on the record with its comment, once, and the query and its CSV show it', async () => {
  const { api, requester, approver, run } = await waiting();
  const replies = await Promise.all([1, 2, 3].map(() => approver.tryAnswer(run, YES, { comment: '=1+1, "fine"' })));
  expect(replies.map(kindOf).sort()).toEqual(['200 ok', '409 stale_run', '409 stale_run']);
  const declined = await requester.start({ input: { amount: 5 } });
  const told = await api.answer(declined, { approved: false });
  expect(kindOf(await api.tryAnswer(told, { note: '' }, { comment: 'Why not' }))).toBe('422 invalid_input');
  await requester.start({ input: CLAIM });

  const common = { name: 'demo', revision: run.revision, step: 'sign-off', requester: 'requester' };
  const rows = await api.get('/governance/approvals');
  expect(rows).toMatchObject([
    { ...common, run_id: declined.run_id, approver: 'owner', answer: { approved: false }, comment: '' },
    { ...common, run_id: run.run_id, approver: 'approver', inputs: CLAIM, answer: YES, comment: '=1+1, "fine"' },
  ]);
  expect(await api.get('/governance/approvals?limit=1')).toEqual(rows.slice(0, 1));
  expect(await api.get('/governance/manual-decisions')).toEqual([]);
  const lines = (await api.get('/governance/approvals?format=csv')).toString().split('\r\n');
  expect(lines[2]).toBe(
    `"${run.run_id}","demo","${run.revision}","sign-off","requester","approver","{""amount"":900}","{""approved"":true}","'=1+1, ""fine""","${rows[1].at}","${run.run_id}"`,
  );

  const identity = { id: run.run_id, name: 'demo', revision: run.revision };
  const log = await api.get(`/runs/${run.run_id}/log?encoding=stored`);
  const procedure = valid(validate(refund()));
  expect(verifyLog(procedure, identity, log, sha256).fault).toBeUndefined();
});

test('a fork from before an approval asks again, and none of its requesters may answer', async () => {
  const { api, requester, approver, run } = await waiting();
  await api.answer(run, YES);
  const fork = (who, { run_id }) => who.must('POST', `/runs/${run_id}/fork`, { at: 'sign-off' });
  const second = await fork(approver, await fork(approver, run));
  expect(second).toMatchObject({ step: 'sign-off', approval: { from: 'another' } });
  expect((await requester.tryAnswer(second, YES)).body.error.message).toContain(
    'started a run that this one is a fork of',
  );
  expect(kindOf(await approver.tryAnswer(second, YES))).toBe('403 forbidden');
  const { parent } = await api.get(`/runs/${second.run_id}`);
  expect((await api.get(`/runs/${second.run_id}/pause`)).approval.message).toContain(
    `a fork of run ${parent.run_id}, so the same request may already have been answered`,
  );
  expect(kindOf(await api.tryAnswer(second, YES))).toBe('200 ok');
});

test('replay reports an approval that is lost or gained, also for a run that still waits at its step', async () => {
  const { api, requester, run } = await waiting();
  await api.answer(run, { approved: false });
  await requester.start({ input: CLAIM });
  const changes = async (metadata) => (await api.must('POST', '/procedures/replay', upload(refund(metadata)))).changes;
  const lost = { outcome: 'diverged', step: 'sign-off', was: 'approval', now: 'no approval' };
  expect(await changes({})).toMatchObject([lost, lost]);
  expect(await changes({ 'aip-approvals': 'sign-off, tell' })).toMatchObject([
    { run_id: run.run_id, step: 'tell', now: 'approval' },
  ]);
});

test('with aip-executor, only a caller with work reports the result of a script or a model', async () => {
  const api = await serve();
  await api.publish(withMetadata(triage(), { 'aip-executor': 'worker' }));
  const requester = await api.user('requester', ['run', 'review', 'work']);
  const { token } = await api.must('POST', '/access/tokens', { principal: 'requester', scopes: ['run', 'review'] });
  const laptop = callsTo(api.url, token);
  const poll = (who) => who.must('POST', '/workers/poll', { worker: 'w', host: 'h', decides: true });

  const asked = await laptop.start({ delegate: false });
  expect(asked.executor).toBe('worker');
  expect(kindOf(await laptop.tryAnswer(asked, ANGRY, { attribution: SURE }))).toBe('403 forbidden');
  expect(await poll(laptop)).toEqual([]);
  const ready = await requester.answer(asked, ANGRY, { attribution: SURE });
  expect(ready).toMatchObject({ paused: 'waiting', delegated: true });
  const fork = await laptop.must('POST', `/runs/${asked.run_id}/fork`, { at: 'escalate' });
  expect(fork).toMatchObject({ paused: 'waiting', delegated: true });
  expect(await poll(laptop)).toEqual([]);
  expect(await poll(requester)).toHaveLength(2);
  expect(kindOf(await laptop.call('POST', `/runs/${asked.run_id}/claim`, {}))).toBe('403 forbidden');

  // Not even under a lease that the same user's worker holds, or held.
  const lease = await requester.must('POST', `/runs/${asked.run_id}/claim`, {});
  const output = { output: { ticket: 1 } };
  expect(kindOf(await laptop.tryAnswer(lease, output))).toBe('403 forbidden');
  await api.pass(31);
  expect(kindOf(await laptop.tryAnswer(lease, output))).toBe('403 forbidden');
  expect(await requester.answer(lease, output)).toMatchObject({ step: 'reply' });
});
