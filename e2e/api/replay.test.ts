import { expect, test } from 'vitest';
import { seeded } from '../../lib/cli/demo/scripted-model.ts';
import { choice, decision, end, router, task } from '../../lib/format/testing/skills.ts';
import { machine } from '../support/machine.ts';
import { nodeSkill, nodeStep } from '../support/procedures.ts';
import { kindOf, serve, upload } from '../support/server.ts';

const skill = ({ hold = 'write', threshold = 0.6, code = 'mark(); give({});' } = {}) =>
  nodeSkill(
    [
      decision('ask', {}, { way: choice('pay', 'hold', 'drop') }, 'by-way', { thresholds: { way: threshold } }),
      router('by-way', 'way', { pay: 'pay', hold, drop: 'write' }),
      nodeStep('pay', {}, {}, 'write'),
      task('write', {}, { note: 'string' }, 'end'),
      end(),
    ],
    code,
  );

/** What each run did, noted as it went, newest first. */
async function play(api, count) {
  const random = seeded(3);
  const played = [];
  for (let index = 0; index < count; index++) {
    const way = ['pay', 'hold', 'drop'][Math.floor(random() * 3)];
    const confidence = random() < 0.2 ? null : Math.round(40 + random() * 60) / 100;
    const attribution = confidence && { resolver: 'llm', model: 'm', confidence: { way: confidence } };
    let reply = await api.answer(await api.start({ input: {} }), { way }, { attribution });
    if (reply.paused === 'review') reply = await api.answer(reply, {});
    if (reply.paused === 'execute') reply = await api.answer(reply, { output: {} });
    if (random() < 0.8) await api.answer(reply, { note: '' });
    played.unshift({ run_id: reply.run_id, way, confidence });
  }
  return played;
}

test('replay finds exactly the runs that a branch and a threshold affect, and leaves no mark', async () => {
  const api = await serve();
  const first = await api.publish(skill());
  const played = await play(api, 50);
  const box = machine(api);
  const code = `fs.writeFileSync(${JSON.stringify(`${box.cwd}/marks`)}, 'ran'); give({});`;
  box.skill(skill({ hold: 'pay', threshold: 0.8, code }));
  const before = [await api.get('/runs'), await api.get('/catalog')];

  const expected = played.flatMap(({ run_id, way, confidence }) => {
    if (confidence >= 0.6 && confidence < 0.8)
      return { run_id, outcome: 'diverged', step: 'ask', was: 'no review', now: 'review of way' };
    if (way === 'hold') return { run_id, outcome: 'diverged', step: 'by-way', was: 'write', now: 'pay' };
    const now = 'scripts/work.mjs has changed';
    return way === 'pay' ? { run_id, outcome: 'undetermined', step: 'pay', was: 'answered', now } : [];
  });
  const undetermined = expected.filter(({ step }) => step === 'pay').length;
  const report = { runs: 50, same: 50 - expected.length, diverged: expected.length - undetermined, undetermined };
  expect(new Set(expected.map(({ step }) => step)).size).toBe(3);

  const replayed = await box.aip('replay', './demo', '--json');
  expect([replayed.code, replayed.json]).toEqual([0, { ...report, changes: expected }]);
  expect(box.marks()).toEqual([]);
  expect([await api.get('/runs'), await api.get('/catalog')]).toEqual(before);

  const second = await box.client.publish(`${box.cwd}/demo`);
  expect((await box.client.replay(second.id)).changes).toEqual(expected);
  const failing = await box.aip('replay', 'demo', '--fail-on-change');
  expect(failing).toMatchObject({ code: 1, stdout: expect.stringMatching(/diverged +by-way +write → pay/) });
  expect(await box.aip('replay', first.id, '--fail-on-change', '--window', '7')).toMatchObject({
    code: 0,
    stdout: '7 runs: 7 same, 0 diverged, 0 undetermined\n',
  });
  expect((await box.client.replay(first.id, { runs_of: second.revision })).runs).toBe(0);
});

test('a name that the catalog lacks, and a candidate that is not valid, are refused', async () => {
  const api = await serve();
  expect(kindOf(await api.call('POST', '/procedures/replay', upload(skill())))).toBe('404 not_found');
  await api.publish(skill());
  expect(kindOf(await api.call('POST', '/procedures/replay', upload(skill({ hold: 'x' }))))).toBe('422 invalid_skill');
});
