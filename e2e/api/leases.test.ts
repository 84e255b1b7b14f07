import { beforeEach, expect, test, vi } from 'vitest';
import { eventually } from '../support/machine.ts';
import { ANGRY } from '../support/procedures.ts';
import { kindOf, serve } from '../support/server.ts';

const OUTPUT = { output: { ticket: 7 } };

let api;
beforeEach(async () => {
  api = await serve({ env: { AIP_STEP_TIMEOUT: 'none' } });
  await api.publish();
});

const atScript = async (start = {}, caller = api) => caller.answer(await caller.start(start), ANGRY);
const claim = (caller, { run_id }, body = {}) => caller.call('POST', `/runs/${run_id}/claim`, body);
const renew = async ({ run_id, version }) => (await api.must('POST', `/runs/${run_id}/renew`, { version })).lease;
const record = ({ run_id }) => api.get(`/runs/${run_id}`);

test('the starter gets the lease with its reply, and no other client can', async () => {
  const leased = await atScript();
  expect(leased).toMatchObject({ paused: 'execute', lease_seconds: 30, timeout: null });
  expect(kindOf(await claim(api, leased))).toBe('409 lease_held');
  expect(await api.get(`/runs/${leased.run_id}/pause`)).toMatchObject({
    paused: 'waiting',
    claimed_by: { name: 'owner' },
  });
  expect((await record(leased)).status).toBe('running');
});

test('a delegated script goes to one of many claims, and takes a result from that worker alone', async () => {
  const waiting = await atScript({ delegate: true });
  expect(waiting).toMatchObject({ paused: 'waiting', claimed_by: null });
  expect(kindOf(await api.tryAnswer(waiting, OUTPUT))).toBe('409 conflict');

  const worker = await api.user('worker', ['work'], 'service');
  const claims = await Promise.all(Array.from({ length: 8 }, () => claim(worker, waiting)));
  expect(claims.map(kindOf).sort()).toEqual(['200 ok', ...Array(7).fill('409 lease_held')]);
  const leased = claims.find(({ status }) => status === 200).body;
  expect(kindOf(await api.tryAnswer(leased, OUTPUT))).toBe('409 lease_held');
  expect((await worker.answer(leased, OUTPUT)).paused).toBe('client_task');
});

test("a reviewer's answer leaves the script to the starter", async () => {
  const reviewer = await api.user('reviewer', ['review', 'run', 'work']);
  const waiting = await reviewer.answer(await api.start(), ANGRY);
  expect(waiting.paused).toBe('waiting');
  expect(kindOf(await claim(reviewer, waiting))).toBe('403 forbidden');
  expect((await claim(api, waiting)).body.paused).toBe('execute');
});

test('a lease holds while it is renewed', async () => {
  const leased = await atScript();
  for (let turn = 0; turn < 3; turn++) {
    await api.pass(20);
    expect(await renew(leased)).toBe('held');
  }
});

test('a renewal that succeeds holds, even while its lapse is being committed', async () => {
  const leased = await atScript();
  const { runs } = api.service.store;
  const append = runs.append.bind(runs);
  const renewals = [];
  vi.spyOn(runs, 'append').mockImplementationOnce(async (lapse) => {
    renewals.push(await renew(leased));
    return append(lapse);
  });
  await api.pass(31);
  await eventually(() => expect(renewals).toEqual(['held']));
  await api.pass(20);
  expect((await record(leased)).status).toBe('running');
  await api.pass(11);
  await eventually(async () => expect((await record(leased)).status).toBe('failed'));
});

test('a lease lapses once, through two servers, after the one that granted it has gone', async () => {
  const leased = await atScript();
  await api.close();
  const servers = [await serve({ backend: api.backend }), await serve({ backend: api.backend })];
  await Promise.all(servers.map((server) => server.pass(31)));
  await eventually(async () =>
    expect((await servers[0].logOf(leased)).slice(-2)).toEqual(['claim escalate', 'failure escalate']),
  );
  expect(await servers[0].service.store.due.overdue('9999-01-01T00:00:00.000Z', 9)).toMatchObject({ overdue: 0 });
});

test('due work that fails is listed and measured, holds up no other, and is tried again', async () => {
  await api.close();
  api = await serve({ backend: api.backend, flags: { 'log-level': 'silent' } });
  const [stuck, other] = [await atScript(), await atScript()];
  const { runs } = api.service.store;
  const append = runs.append.bind(runs);
  const spy = vi.spyOn(runs, 'append');
  spy.mockImplementation((call) =>
    call.row.run_id === stuck.run_id ? Promise.reject(new Error('secret')) : append(call),
  );
  await api.pass(40);
  await eventually(async () =>
    expect(await api.get('/due-work')).toMatchObject({
      overdue: 1,
      failing: 1,
      items: [{ run_id: stuck.run_id, kind: 'lapse', error: expect.stringMatching(/^The server failed/) }],
    }),
  );
  expect(String(await api.get('/metrics'))).toContain('aip_due_work_failing 1');
  expect((await record(other)).status).toBe('failed');
  spy.mockRestore();
  await api.pass(300);
  await eventually(async () => expect((await record(stuck)).status).toBe('failed'));
  expect(await api.get('/due-work')).toEqual({ overdue: 0, failing: 0, items: [] });
});

test('a run stays with its worker while that lives', async () => {
  const poll = async (worker) => (await api.must('POST', '/workers/poll', { worker, host: 'box' })).length;
  const waiting = await atScript({ delegate: true });
  expect([await poll('first'), await poll('second')]).toEqual([1, 1]);
  const leased = (await claim(api, waiting, { worker: 'first' })).body;
  await api.answer(await api.answer(leased, { error: 'script_failed' }), undefined);
  expect([await poll('first'), await poll('second')]).toEqual([1, 0]);
  await api.must('DELETE', '/workers/first');
  expect([await poll('second'), await poll('first'), await poll('second')]).toEqual([1, 1, 0]);
  await api.pass(31);
  expect(await poll('second')).toBe(1);
});

test('a silent lease fails the step as resumable, and a late result still counts', async () => {
  const leased = await atScript();
  await api.pass(31);
  expect(await record(leased)).toMatchObject({
    status: 'failed',
    pause: { kind: 'error', error: 'lease_lapsed', resumable: true },
  });
  expect(await renew(leased)).toBe('lapsed');
  expect((await api.answer(leased, OUTPUT)).paused).toBe('client_task');
});

test('after a retry the late result does not count, and the step key is the same', async () => {
  const leased = await atScript();
  await api.pass(31);
  const retried = await api.answer(await record(leased), undefined);
  expect(retried).toMatchObject({ paused: 'execute', step_key: leased.step_key });
  expect(await renew(leased)).toBe('lost');
  expect(kindOf(await api.tryAnswer(leased, OUTPUT))).toBe('409 stale_run');
});

test('renewal reports a cancellation', async () => {
  const leased = await atScript();
  await api.must('POST', `/runs/${leased.run_id}/cancel`);
  expect(await renew(leased)).toBe('cancelled');
});

test('a failed script is a 2xx reply, and its retry cannot change the state', async () => {
  const failed = await api.answer(await atScript(), { error: 'script_failed', exit_code: 3, stderr: 'boom' });
  expect(failed).toMatchObject({
    error: 'script_failed',
    step: 'escalate',
    exit_code: 3,
    stderr: 'boom',
    resumable: true,
  });
  expect(kindOf(await api.tryAnswer(failed, OUTPUT))).toBe('422 invalid_input');
  expect((await record(failed)).history.at(-1)).toMatchObject({
    kind: 'error',
    step_kind: 'execution',
    result: { exit_code: 3 },
  });
});

test("a worker is offered its own user's runs, and everyone's only with work", async () => {
  const [runner, worker] = [await api.user('runner', ['run']), await api.user('worker', ['work'], 'service')];
  const poll = (caller, all, wait = 0) => caller.call('POST', '/workers/poll', { worker: 'w', host: 'box', all, wait });
  const waiting = poll(worker, true, 25);
  const theirs = await atScript({ delegate: true });
  expect((await waiting).body).toMatchObject([{ run_id: theirs.run_id, requires: { interpreter: 'node' } }]);

  const own = await atScript({ delegate: true }, runner);
  expect((await poll(runner, false)).body.map(({ run_id }) => run_id)).toEqual([own.run_id]);
  expect(kindOf(await poll(runner, true))).toBe('403 forbidden');
  expect(await api.get('/workers')).toHaveLength(2);
  await api.pass(31);
  expect(await api.get('/workers')).toEqual([]);
});
