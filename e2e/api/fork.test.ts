import { expect, test } from 'vitest';
import { copyStore } from '../../lib/service/copy/copy-store.ts';
import { freshFolder, openTestStore } from '../../lib/store/testing/fresh-store.ts';
import { looping } from '../support/history.ts';
import { machine } from '../support/machine.ts';
import { ANGRY, CALM, INPUT, triage } from '../support/procedures.ts';
import { kindOf, serve } from '../support/server.ts';

const stepsOf = ({ history }) => history.map(({ step, inherited }) => (inherited ? `(${step})` : step)).join(' ');

test.each(['demo', './demo'])(
  'a fork of a run of %s asks again from its step on, and leaves the parent',
  async (target) => {
    const api = await serve();
    await api.publish();
    const box = machine(api);
    box.skill(triage());
    const { run_id } = (await box.aip('run', target, '-i', INPUT)).json;
    const asked = await box.client.resume(run_id, ANGRY);
    await box.client.resume(run_id, { reply: 'First.' });
    const parent = await box.client.runRecord(run_id);

    const late = (await box.aip('fork', run_id, '--at', 'reply')).json;
    expect(late).toEqual({ ...asked, run_id: late.run_id, run_file: late.run_file });
    expect(late.run_id).not.toBe(run_id);
    expect((await box.client.resume(late, { reply: 'Second.' })).state).toEqual({ billing: true, reply: 'Second.' });
    const record = await box.client.runRecord(late);
    expect([stepsOf(record), record.parent]).toMatchObject([
      '(triage) (by-tone) (escalate) reply end',
      { run_id, step: 'reply' },
    ]);
    expect(box.marks()).toHaveLength(1);

    await box.client.fork(late, { at: 'escalate' });
    expect(new Set(box.marks()).size).toBe(2);
    const early = await box.client.fork(run_id, { at: 'triage' });
    expect((await box.client.resume(early, CALM)).step).toBe('reply');
    expect(await box.client.runRecord(run_id)).toEqual(parent);

    const refused = await box.aip('fork', early.run_id, '--at', 'escalate');
    expect([refused.code, refused.json.error, refused.json.message]).toEqual([
      1,
      'invalid_input',
      expect.stringContaining('never came'),
    ]);
  },
);

test("a fork takes any visit of a loop, counts none of its parent's steps, and is copied whole", async () => {
  const api = await serve();
  await api.publish(looping());
  let reply = await api.answer(await api.start({ input: { text: '' } }), { route: 'fix', sure: true });
  for (const ok of [false, false, true]) reply = await api.answer(reply, { output: { ok } });
  const counts = async () => (await api.get('/governance/traffic')).map(({ count }) => count);
  const before = await counts();

  const fork = (body) => api.call('POST', `/runs/${reply.run_id}/fork`, body);
  const buildRecord = async (body) => api.get(`/runs/${(await fork(body)).body.run_id}`);
  expect(stepsOf(await buildRecord({ at: 'try', visit: 2 }))).toBe('(ask) (by-route) (try) (by-ok)');
  const last = await buildRecord({ at: 'try' });
  expect(stepsOf(last)).toBe('(ask) (by-route) (try) (by-ok) (try) (by-ok)');
  expect(kindOf(await fork({ at: 'try', visit: 4 }))).toBe('422 invalid_input');
  expect(await counts()).toEqual(before);

  const backend = freshFolder();
  expect(await copyStore(api.service.store, await openTestStore(backend))).toMatchObject({ runs: 3, broken: [] });
  expect(await (await serve({ backend })).get(`/runs/${last.run_id}`)).toEqual(last);
});

test('a fork needs the right to start its revision, and to see its parent; a repeat starts no second one', async () => {
  const api = await serve();
  const { revision } = await api.publish();
  const [stranger, reader] = [await api.user('stranger', ['run']), await api.user('colleague', ['run', 'read'])];
  const path = `/runs/${(await api.start()).run_id}/fork`;
  const fork = (caller, headers) => caller.call('POST', path, { at: 'triage' }, headers);
  expect(kindOf(await fork(stranger))).toBe('403 forbidden');
  const [first, again] = [
    await fork(reader, { 'idempotency-key': 'k' }),
    await fork(reader, { 'idempotency-key': 'k' }),
  ];
  expect([first.status, again.body]).toEqual([201, first.body]);

  await api.must('POST', '/catalog/demo/pin', { revision: (await api.publish(triage({ template: 'New' }))).revision });
  expect(kindOf(await fork(reader))).toBe('403 forbidden');
  await api.must('POST', '/catalog/demo/retire', { revision });
  expect(kindOf(await fork(api))).toBe('409 conflict');
});
