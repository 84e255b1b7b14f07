import { expect, test } from 'vitest';
import { decision, end, NOUL, router, skillOf, task } from '../../lib/format/testing/skills.ts';
import { QUERIES } from '../../lib/protocol/governance/governance.ts';
import { GROUPS_AT_ONCE } from '../../lib/service/governance/window.ts';
import { looping, playHistory } from '../support/history.ts';
import { machine } from '../support/machine.ts';
import { kindOf, serve } from '../support/server.ts';

const sum = (runs, amount) => runs.reduce((total, run) => total + amount(run), 0);
const rate = (part, whole) => Number((part / whole).toFixed(4));
const newest = (runs) =>
  runs
    .map(({ id }) => id)
    .reverse()
    .slice(0, 10);

test('the queries about runs agree with a count kept while the runs were played', async () => {
  const api = await serve();
  const all = await playHistory(api, 48);
  async function rows(query, parameters = '') {
    const found = await api.get(`/governance/${query}?${parameters}`);
    for (const row of found) expect(QUERIES[query].row().strict().parse(row)).toEqual(row);
    return found;
  }

  for (const [runs, parameters] of [
    [all, ''],
    [all.slice(-30), 'window=30&name=demo'],
    [all.slice(0, 24), `name=demo&revision=${all[0].revision}`],
  ]) {
    const overridden = ['llm', 'typesafe'].flatMap((resolver) => {
      const decided = runs.filter(({ by }) => by === resolver);
      const hits = decided.filter((run) => run.overridden);
      const counts = { decided: decided.length, overridden: hits.length, rate: rate(hits.length, decided.length) };
      return hits.length > 0
        ? [{ name: 'demo', step: 'ask', question: 'route', resolver, ...counts, run_ids: newest(hits) }]
        : [];
    });
    expect(overridden).not.toEqual([]);
    expect(await rows('overridden-decisions', parameters)).toEqual(
      overridden.sort((a, b) => b.overridden - a.overridden || b.rate - a.rate),
    );

    const manual = runs.filter(({ by }) => by === 'manual');
    expect(await rows('manual-decisions', parameters)).toEqual([
      {
        name: 'demo',
        step: 'ask',
        decided: runs.length,
        manual: manual.length,
        rate: rate(manual.length, runs.length),
        run_ids: newest(manual),
      },
    ]);

    const failing = runs.filter(({ failures }) => failures > 0);
    const failed = sum(runs, (run) => run.failures);
    const ran = failed + sum(runs, (run) => (run.route === 'fix' ? run.repeats + 1 : 0));
    expect(await rows('failing-scripts', parameters)).toMatchObject([
      {
        step: 'try',
        script: 'scripts/work.mjs',
        ran,
        failed,
        rate: rate(failed, ran),
        exit_code: 9,
        stderr: `run ${failing.at(-1).index}`,
        run_ids: newest(failing),
      },
    ]);
  }

  const revisions = [all.slice(24), all.slice(0, 24)];
  expect(await rows('untaken-branches')).toEqual(
    revisions.map((runs) => ({
      name: 'demo',
      revision: runs[0].revision,
      router: 'by-route',
      value: 'never',
      to: 'end',
      runs: 24,
      router_runs: 24,
      run_ids: newest(runs),
    })),
  );
  expect(
    (await rows('untaken-branches', 'window=1'))
      .filter(({ router: at }) => at === 'by-route')
      .map(({ value }) => value),
  ).toEqual(['fix', 'skip', 'drop', 'never'].filter((value) => value !== all.at(-1).route));

  for (const repeats of [0, 1]) {
    const looped = all
      .filter((run) => run.repeats > repeats)
      .sort((a, b) => b.repeats - a.repeats || b.index - a.index);
    expect(looped).not.toEqual([]);
    expect(
      (await rows('repeated-cycles', `repeats=${repeats}`)).map((row) => [row.run_id, row.step, row.repeats]),
    ).toEqual(looped.map((run) => [run.id, 'try', run.repeats]));
  }

  const [latest] = revisions;
  const taking = (route) => latest.filter((run) => run.route === route).length;
  const again = sum(latest, (run) => run.repeats);
  expect(
    (await rows('traffic', 'name=demo&revision=latest')).map((row) => [
      row.from,
      row.value,
      row.to,
      row.count,
      row.wait_seconds,
    ]),
  ).toEqual([
    ['ask', null, 'by-route', 24, Math.round(sum(latest, (run) => run.waited) / 24) / 1000],
    ['by-route', 'fix', 'try', taking('fix'), 0],
    ['by-route', 'skip', 'write', taking('skip'), 0],
    ['by-route', 'drop', 'write', taking('drop'), 0],
    ['by-route', 'never', 'end', 0, 0],
    ['try', null, 'by-ok', taking('fix') + again, 0],
    ['by-ok', 'true', 'write', taking('fix'), 0],
    ['by-ok', 'false', 'try', again, 0],
    ['write', null, 'end', latest.filter(({ status }) => status === 'done').length, 0],
  ]);

  expect(await rows('activity')).toEqual(
    ['2030-01-03', '2030-01-02', '2030-01-01'].map((day) => {
      const runs = all.filter((run) => run.day === day);
      const having = (status) => [status, runs.filter((run) => run.status === status).length];
      return {
        day,
        runs: 16,
        ...Object.fromEntries(['done', 'failed', 'cancelled', 'paused', 'running'].map(having)),
        run_ids: newest(runs),
      };
    }),
  );
});

test('the queries about structure read what each name resolves to', async () => {
  const api = await serve();
  const { revision } = await api.publish(looping());
  const of = { name: 'demo', revision };
  expect(await api.get('/governance/missing-fields')).toEqual([
    { ...of, missing: ['do_not_use_when', 'anti_patterns'] },
  ]);
  expect(await api.get('/governance/empty-results')).toEqual([{ ...of, returns: ['text'] }]);
  expect(await api.get('/governance/unused-data')).toEqual([
    { ...of, step: 'ask', kind: 'decision', data: 'sure', type: 'boolean' },
    { ...of, step: 'write', kind: 'client_task', data: 'note', type: 'string' },
  ]);
  expect(await api.get('/governance/cycles')).toEqual([
    { ...of, step: 'try', steps: ['try', 'by-ok'], taken_when: 'ok = false', rewrites: ['ok'] },
  ]);
  expect(await api.get('/governance/unused-data?limit=1')).toHaveLength(1);

  await api.publish();
  for (const query of ['cycles', 'empty-results']) expect(await api.get(`/governance/${query}`)).toEqual([]);
  expect(await api.get(`/governance/cycles?name=demo&revision=${revision}`)).toHaveLength(1);
});

test('a loop inside another is told apart from it', async () => {
  const api = await serve();
  const steps = [
    task('draft', {}, { text: 'string' }, 'check'),
    decision('check', {}, { unsure: NOUL, good: NOUL }, 'by-unsure'),
    router('by-unsure', 'unsure', { true: 'check', false: 'by-good' }),
    router('by-good', 'good', { true: 'end', false: 'draft' }),
    end(),
  ];
  await api.publish(skillOf(steps, { 'source/a': '' }));
  expect(
    (await api.get('/governance/cycles')).map(({ step, taken_when, rewrites }) => [step, taken_when, rewrites]),
  ).toEqual([
    ['draft', 'good = false', ['text', 'unsure', 'good']],
    ['check', 'unsure = true', ['unsure', 'good']],
  ]);
});

test('a run too long to carry its tally is counted all the same, live and once done', async () => {
  const api = await serve();
  const hops = Array.from({ length: 60 }, (_, index) => {
    const next = index < 59 ? `hop-${index + 1}` : 'write';
    return router(`hop-${index}`, 'go', { true: next, false: next });
  });
  await api.publish(
    skillOf(
      [decision('ask', {}, { go: NOUL }, 'hop-0'), ...hops, task('write', {}, { text: 'string' }, 'end'), end()],
      { 'source/a': '' },
    ),
  );
  api.setTime(0);
  const [started] = [await api.start({ input: {} })];
  api.setTime(5_000);
  const paused = await api.answer(started, { go: true });
  const edges = async () => (await api.get('/governance/traffic?limit=200')).filter(({ count }) => count === 1);
  expect(await edges()).toHaveLength(61);
  await api.answer(paused, { text: '' });
  expect(await edges()).toHaveLength(62);
  expect((await edges())[0]).toMatchObject({ from: 'ask', wait_seconds: 5 });
});

test('a window that is read in several stretches counts each run once', async () => {
  const api = await serve();
  await api.publish(skillOf([task('write', {}, { text: 'string' }, 'end'), end()], { 'source/a': '' }));
  const finished = async () => (await api.answer(await api.start({ input: {} }), { text: '' })).run_id;
  await Promise.all(Array.from({ length: GROUPS_AT_ONCE + 30 }, finished));
  const last = await finished();
  for (const [window, count] of [
    [GROUPS_AT_ONCE, GROUPS_AT_ONCE],
    [GROUPS_AT_ONCE + 20, GROUPS_AT_ONCE + 20],
    [100_000, GROUPS_AT_ONCE + 31],
  ]) {
    const [edge] = await api.get(`/governance/traffic?window=${window}`);
    expect([edge.count, edge.run_ids[0]]).toEqual([count, last]);
    expect(sum(await api.get(`/governance/activity?window=${window}`), ({ done }) => done)).toBe(count);
  }
});

test.each([
  ['cycels', '404 not_found', 'Did you mean "cycles"?'],
  ['traffic?name=typo', '404 not_found', 'no procedure named "typo"'],
  ['traffic?window=100001', '422 invalid_request', '"window" must be at most 100000'],
])('%s is refused', async (path, kind, message) => {
  const reply = await (await serve()).call('GET', `/governance/${path}`);
  expect([kindOf(reply), reply.body.error.message]).toEqual([kind, expect.stringContaining(message)]);
});

test('aip governance lists the queries and shows their rows', async () => {
  const api = await serve();
  await playHistory(api, 8);
  const box = machine(api);
  expect((await box.aip('governance', '--json')).json.map(({ query }) => query)).toEqual(Object.keys(QUERIES));
  expect((await box.aip('governance', 'traffic', '--window', '3', '--name', 'demo', '--json')).json).toEqual(
    await api.get('/governance/traffic?window=3'),
  );
  expect((await box.aip('governance', 'cycles')).stdout).toMatch(/TAKEN_WHEN[\s\S]*try, by-ok +ok = false/);
});
