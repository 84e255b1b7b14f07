import { expect, test } from 'vitest';
import { decision, end, NOUL, router, skillOf } from '../../lib/format/testing/skills.ts';
import { machine } from '../support/machine.ts';
import { CALM, triage } from '../support/procedures.ts';
import { kindOf, serve, upload } from '../support/server.ts';

const edited = (from, to, skill = triage()) => ({ ...skill, 'SKILL.md': skill['SKILL.md'].replace(from, to) });
const spotChecked = (rate) => edited('metadata:\n', `metadata:\n  aip-spot-check: ${rate}\n`);
const propose = async (caller, tone, model = 'm') =>
  caller.answer(await caller.start(), CALM, {
    attribution: { resolver: 'llm', model, confidence: { billing: 0.99, tone } },
  });
const rowsOf = (api, query = '') => api.get(`/governance/calibration?window=1000${query}`);

test("it keeps people's reviews apart from agents', and says that there is no evidence above the threshold", async () => {
  const api = await serve();
  await api.publish(edited('Which?', 'An earlier wording?'));
  await propose(api, 0.9);
  await api.publish();
  const [person, bot] = [await api.user('person', ['review']), await api.user('bot', ['review'], 'service')];
  const overridden = await person.answer(await propose(api, 0.52), { tone: 'angry' });
  await person.answer(await propose(api, 0.54), {});
  await bot.answer(await propose(api, 0.41), { tone: 'angry' });
  await api.answer(await propose(api, 0.41), {});
  for (const confidence of [0.55, 0.6, 1, null]) await propose(api, confidence);
  await api.must('POST', `/runs/${overridden.run_id}/fork`, { at: 'escalate' });

  const [billing, tone] = await rowsOf(api);
  expect(billing).toMatchObject({ question: 'billing', answers: 9, people: { reviewed: 0 } });
  expect(tone).toMatchObject({ answers: 8, no_confidence: 1, suggestion: null, run_ids: [overridden.run_id] });
  expect(tone.bins.filter(({ answers }) => answers > 0)).toMatchObject([
    { from: 0.4, answers: 2, people: { reviewed: 0 }, agents: { reviewed: 2, overridden: 1 } },
    { from: 0.5, answers: 2, people: { reviewed: 2, overridden: 1 }, agents: { reviewed: 0 } },
    { from: 0.55, answers: 1, people: { reviewed: 0 } },
    { from: 0.6, answers: 1 },
    { from: 0.95, answers: 1 },
  ]);
  expect(tone.options.filter(({ threshold }) => [0.5, 0.6].includes(threshold))).toMatchObject([
    { reviews: 3, passed: 5, unchecked: 2, errors: 2, error_rate: null },
    { reviews: 6, passed: 2, unchecked: 2, errors: 0, interval: null },
  ]);
  const { stdout } = await machine(api).aip('governance', 'calibration');
  expect(stdout).toMatch(/no evidence above the threshold.*aip-spot-check/);
});

test('spot checks send a share of confident answers to review, and their evidence gives a suggestion', async () => {
  const api = await serve();
  await api.publish(spotChecked('50%'));
  const person = await api.user('person', ['review']);
  const replies = await Promise.all(Array.from({ length: 120 }, () => propose(api, 0.9)));
  const drawn = replies.filter(({ paused }) => paused === 'review');
  expect(Math.abs(drawn.length - 60)).toBeLessThan(33);
  expect(drawn[0].review).toMatchObject([
    { question: 'billing', spot_check: true },
    { question: 'tone', spot_check: true },
  ]);
  await Promise.all(drawn.map((reply) => person.answer(reply, {})));

  const [, tone] = await rowsOf(api, '&max_error=0.3');
  expect(tone).toMatchObject({ threshold: 0.6, spot_check: 0.5, people: { reviewed: drawn.length, overridden: 0 } });
  expect(tone.suggestion).toMatchObject({ threshold: 0.9, reviews: 0, passed: 120 });
  expect((await rowsOf(api, '&max_error=0.01'))[1].suggestion).toBeNull();

  const box = machine(api);
  expect((await box.client.replay('demo')).same).toBe(120);
  const { file } = await box.client.audit.export({ out: `${box.cwd}/all.jsonl` });
  expect((await box.client.audit.verify(file)).faults).toEqual([]);
});

test('a loop with more answers than a run carries in its tally is counted whole, live and done', async () => {
  const api = await serve();
  const loop = [
    decision('ask', {}, { again: NOUL }, 'by-again'),
    router('by-again', 'again', { true: 'ask', false: 'end' }),
    end(),
  ];
  await api.publish(skillOf(loop, { 'source/notes.md': '' }));
  const sure = (turn) => ({
    attribution: { resolver: 'llm', model: 'a model', confidence: { again: 1 - turn / 10_000 } },
  });
  let reply = await api.start({ input: {} });
  for (let turn = 0; turn < 120; turn++) reply = await api.answer(reply, { again: true }, sure(turn));
  expect(await rowsOf(api)).toMatchObject([{ model: 'a model', answers: 120 }]);
  await api.answer(reply, { again: false }, sure(0));
  expect(await rowsOf(api)).toMatchObject([{ answers: 121 }]);
});

test.each(['5', '-0.1', 'often', '0,05'])('a spot-check rate of %s is refused, at its line', async (rate) => {
  const reply = await (await serve()).call('POST', '/catalog', upload(spotChecked(rate)));
  expect([kindOf(reply), reply.body.error.issues]).toMatchObject([
    '422 invalid_skill',
    [{ kind: 'invalid_metadata', line: 5 }],
  ]);
});
