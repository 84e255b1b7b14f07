import { beforeEach, describe, expect, test } from 'vitest';
import { findBreak } from '../../lib/engine/log/chain.ts';
import { replySchema } from '../../lib/engine/outcome-schema.ts';
import { decision, end, NOUL, router, SCORE, sha256, skillOf, task } from '../../lib/format/testing/skills.ts';
import { runRecordSchema } from '../../lib/protocol/runs/runs.ts';
import { ANGRY, CALM, INPUT, triage } from '../support/procedures.ts';
import { kindOf, serve } from '../support/server.ts';

let api;
beforeEach(async () => {
  api = await serve();
  await api.publish();
});

test('a run goes through every kind of step, and its record says who did what', async () => {
  const first = await api.start();
  const second = await api.answer(first, ANGRY, { step: 'triage' });
  const third = await api.answer(second, { output: { ticket: 7 }, seconds: 0.5, host: 'box' });
  const last = await api.answer(third, { reply: 'Sorry.' });
  for (const reply of [first, second, third, last]) expect(replySchema.parse(reply)).toEqual(reply);

  expect(first).toMatchObject({
    paused: 'decision',
    state: INPUT,
    thresholds: { billing: 0.15, tone: 0.6 },
    version: 1,
  });
  expect(second).toMatchObject({ paused: 'execute', timeout: 60, stdin: { state: INPUT, expects: { step: 'reply' } } });
  expect(second.steps).toEqual([
    { event: 'step', step: 'triage', kind: 'decision', resolver: 'manual' },
    { event: 'step', step: 'by-tone', kind: 'router', to: 'escalate' },
  ]);
  expect(third).toMatchObject({
    task: 'Answer Charged twice',
    references: [{ uri: 'demo/references/help.md' }],
    answer_with: { reply: 'string' },
  });
  expect(last).toMatchObject({ done: true, state: { billing: true, reply: 'Sorry.' } });

  const record = runRecordSchema.parse(await api.get(`/runs/${first.run_id}`));
  expect(record).toMatchObject({
    status: 'done',
    after: 'end',
    head: last.head,
    state: { ...INPUT, ...ANGRY, ticket: 7 },
  });
  expect(record.history.map(({ kind, actor }) => `${kind} ${actor.name}`)).toEqual(
    ['decision', 'router', 'execution', 'client_task', 'end'].map((kind) => `${kind} owner`),
  );
  const log = await api.get(`/runs/${first.run_id}/log?encoding=stored`);
  expect(findBreak({ ...first, id: first.run_id }, log, sha256)).toBeUndefined();
  expect(log.at(-1).hash).toBe(last.head);
  expect(kindOf(await api.tryAnswer(last, {}))).toBe('409 server');
});

test('of 20 answers at once through two servers, one wins and the step is recorded once', async () => {
  const servers = [api, await serve({ backend: api.backend })];
  const paused = await api.start();
  const replies = await Promise.all(
    Array.from({ length: 20 }, (_, index) => servers[index % 2].tryAnswer(paused, CALM)),
  );
  expect(replies.map(kindOf).sort()).toEqual(['200 ok', ...Array(19).fill('409 stale_run')]);
  expect(await api.logOf(paused)).toEqual(['start triage', 'step triage', 'step by-tone']);
});

test('a run can alternate between servers, each with an old copy of it', async () => {
  const other = await serve({ backend: api.backend });
  const script = await other.answer(await api.start(), ANGRY);
  expect((await other.answer(await api.answer(script, { output: { ticket: 1 } }), { reply: 'ok' })).done).toBe(true);
});

test('false, 0 and "" are answers, and are routed on', async () => {
  await api.publish(
    skillOf(
      [
        decision('ask', {}, { flag: NOUL, level: SCORE }, 'by-flag'),
        router('by-flag', 'flag', { true: 'ask', false: 'by-level' }),
        router('by-level', 'level', { 0: 'write', 1: 'ask' }),
        task('write', {}, { text: 'string' }, 'end'),
        end({ flag: 'boolean', level: 'integer', text: 'string' }),
      ],
      { 'source/a': '' },
    ),
  );
  const written = await api.answer(await api.answer(await api.start({ input: {} }), { flag: false, level: 0 }), {
    text: '',
  });
  expect(written.state).toEqual({ flag: false, level: 0, text: '' });
});

test('a paused run keeps its revision through a publish, a pin and a restart', async () => {
  const paused = await api.start();
  const { revision } = await api.publish(triage({ template: 'Changed' }));
  await api.must('POST', '/catalog/demo/pin', { revision });
  await api.close();
  const restarted = await serve({ backend: api.backend });
  expect(await restarted.answer(paused, CALM)).toMatchObject({
    revision: paused.revision,
    task: 'Answer Charged twice',
  });
});

test('a decision that looks back gets the history', async () => {
  const steps = [
    task('write', {}, { text: 'string' }, 'ask'),
    decision('ask', {}, { ok: NOUL }, 'end', { history: true }),
    end(),
  ];
  await api.publish(skillOf(steps, { 'source/a': '' }));
  const { history } = await api.answer(await api.start({ input: {} }), { text: 'a' });
  expect(history).toMatchObject([{ step: 'write', result: { answer: { text: 'a' } } }]);
});

test("a model's doubt pauses for review on the server, where a reviewer settles it", async () => {
  const attribution = { resolver: 'typesafe', model: 'm', confidence: { billing: 0.65, tone: 0.5999 } };
  const review = await api.answer(await api.start(), ANGRY, { attribution });
  expect(review).toMatchObject({ paused: 'review', proposed_answers: ANGRY, review: [{ question: 'tone' }] });
  const reviewer = await api.user('reviewer', ['review']);
  expect((await reviewer.get(`/runs/${review.run_id}`)).pause.kind).toBe('review');
  expect((await reviewer.answer(review, { tone: 'calm' })).paused).toBe('client_task');
  expect((await api.get(`/runs/${review.run_id}`)).history[0]).toMatchObject({
    actor: { name: 'reviewer' },
    result: { answers: CALM },
    attribution: { reviewed: true, proposed: ANGRY },
  });
});

describe('bad requests name their cause and change nothing', () => {
  test.each(
    [
      ['{"name":"demo","input":{}}', '422 invalid_input', '"message" is missing'],
      ['{"name":"demo","input":{"message":1}}', '422 invalid_input', '"message" must be a string'],
      ['{"name":"demo","input":{"message":"","extra":1}}', '422 invalid_input', '"extra" is not asked for'],
      ['{"name":"demo","input":{"id":9007199254740993}}', '422 invalid_input', 'integer past 2^53 at "id"'],
      [`{"name":"demo","input":${'['.repeat(5000)}${']'.repeat(5000)}}`, '413 limit_exceeded', '100 levels'],
      ['{"name":"demo","inputs":{}}', '422 invalid_request', 'Unknown key "inputs"'],
      ['{"name":"demo",\n}', '422 invalid_request', 'line 2'],
      ['[]', '422 invalid_request', 'must be a mapping'],
      ['{"name":"other"}', '404 not_found', 'no procedure named "other"'],
    ].map(([body, kind, message]) => ({ body, kind, message })),
  )('start: $message', async ({ body, kind, message }) => {
    const reply = await api.call('POST', '/runs', body);
    expect([kindOf(reply), reply.body.error.message]).toEqual([kind, expect.stringContaining(message)]);
    expect(await api.get('/runs')).toEqual([]);
  });

  test.each([
    [{ answer: { billing: true } }, '422 invalid_input', { missing: ['tone'], invalid: [], location: 'triage' }],
    [{ answer: { ...CALM, tone: 'sad', mood: 1 } }, '422 invalid_input', { invalid: ['tone', 'mood'] }],
    [
      { answer: CALM, attribution: { resolver: 'manual', model: 'm' } },
      '422 invalid_input',
      { invalid: ['attribution'] },
    ],
    [{}, '422 invalid_input', { invalid: ['answer'] }],
    [{ answer: CALM, version: undefined }, '422 invalid_request', { missing: ['version'] }],
    [{ answer: CALM, version: 5 }, '409 stale_run', { version: 1 }],
    [{ answer: CALM, step: 'reply' }, '409 stale_run', { location: 'triage' }],
  ])('answer: %j', async (request, kind, detail) => {
    const paused = await api.start();
    const reply = await api.tryAnswer(paused, undefined, request);
    expect(kindOf(reply)).toBe(kind);
    expect(reply.body.error).toMatchObject(detail);
    expect(await api.logOf(paused)).toEqual(['start triage']);
  });

  test('an input over 16 MiB', async () => {
    const reply = await api.call('POST', '/runs', { name: 'demo', input: { message: 'é'.repeat(8 * 1024 * 1024) } });
    expect([kindOf(reply), reply.body.error.message]).toEqual([
      '413 limit_exceeded',
      'The input is over the limit of 16 MiB.',
    ]);
  });

  test.each(['limit=0', 'limit=x', 'status=finished', 'cursor=x', 'nmae=demo'])('a list with %s', async (query) => {
    expect(kindOf(await api.call('GET', `/runs?${query}`))).toBe('422 invalid_request');
  });
});

describe('an Idempotency-Key', () => {
  const key = { 'idempotency-key': 'one' };
  const startOnce = (caller, input = INPUT) => caller.call('POST', '/runs', { name: 'demo', input }, key);

  test('starts one run however many ask at once, on whichever server', async () => {
    const servers = [api, await serve({ backend: api.backend })];
    const replies = await Promise.all(Array.from({ length: 10 }, (_, index) => startOnce(servers[index % 2])));
    expect(new Set(replies.map(({ status, body }) => JSON.stringify([status, body]))).size).toBe(1);
    expect(await api.get('/runs')).toHaveLength(1);
  });

  test('gives the first reply again, even once the run has moved on', async () => {
    const paused = await api.start();
    const send = () => api.call('POST', `/runs/${paused.run_id}/result`, { version: 1, answer: ANGRY }, key);
    const first = await send();
    await api.answer(first.body, { output: { ticket: 1 } });
    expect((await send()).body).toEqual(first.body);
  });

  test('is refused with another body, belongs to one actor, and lasts a day', async () => {
    const first = await startOnce(api);
    expect(kindOf(await startOnce(api, { message: 'other' }))).toBe('422 invalid_request');
    expect((await startOnce(await api.user('other', ['run']))).body.run_id).not.toBe(first.body.run_id);
    await api.pass(86_000);
    await api.service.tidy();
    expect((await startOnce(api)).body).toEqual(first.body);
  });
});

test('a cancelled run says who and why, and takes no more answers', async () => {
  const paused = await api.start();
  const cancelled = await api.must('POST', `/runs/${paused.run_id}/cancel`, { reason: 'duplicate' });
  expect(cancelled).toMatchObject({
    error: 'cancelled',
    resumable: false,
    message: 'owner cancelled the run: duplicate',
  });
  expect(kindOf(await api.tryAnswer(cancelled, CALM))).toBe('409 server');
  expect((await api.get('/runs?status=cancelled')).map(({ run_id }) => run_id)).toEqual([paused.run_id]);
});

test('lists page by the Link header', async () => {
  const started = [];
  for (let count = 0; count < 5; count++) started.push((await api.start()).run_id);
  const seen = [];
  for (let next = '/runs?name=demo&limit=2'; next; ) {
    const { body, headers } = await api.call('GET', next);
    seen.push(body.map(({ run_id }) => run_id));
    next = /<(.*)>; rel="next"/.exec(headers.get('link'))?.[1];
  }
  expect(seen.map((page) => page.length)).toEqual([2, 2, 1]);
  expect(seen.flat().sort()).toEqual(started.sort());
});

test('GET and HEAD of every URL of a run leave its log as it was', async () => {
  const waiting = await api.answer(await api.start({ delegate: true }), ANGRY);
  const before = await api.logOf(waiting);
  for (const tail of ['', '/log', '/pause', '/result', '/claim', '/renew', '/cancel']) {
    for (const method of ['GET', 'HEAD']) {
      const { status } = await api.call(method, `/runs/${waiting.run_id}${tail}`);
      expect(status).toBe(['', '/log', '/pause'].includes(tail) ? 200 : 404);
    }
  }
  expect(await api.logOf(waiting)).toEqual(before);
});

test('a caller can wait for a run to move, through another server', async () => {
  const other = await serve({ backend: api.backend });
  const paused = await api.start();
  const waiting = other.get(`/runs/${paused.run_id}/pause?version=1&wait=25`);
  await api.answer(paused, CALM);
  expect((await waiting).step).toBe('reply');
});

test('a list takes a ref for its name, and a slip in it is refused with the name that was meant', async () => {
  const api = await serve();
  await api.publish();
  await api.start();
  await api.publish(triage({ template: 'Newer' }));
  const { run_id } = await api.start();
  expect(await api.get('/runs?name=demo@latest')).toMatchObject([{ run_id }]);
  expect(await api.get('/governance/activity?name=demo@latest')).toMatchObject([{ runs: 1 }]);
  for (const path of ['/runs?name=dema', '/catalog/dema'])
    expect((await api.call('GET', path)).body.error.message).toContain('Did you mean "demo"?');
  expect(await api.get(`/catalog/search?q=${'x'.repeat(9_000)}`)).toEqual([]);
});

test('an endless loop of routers ends at the limit of a log, in one call', async () => {
  const api = await serve();
  const spin = router('spin', 'again', { true: 'spin', false: 'end' });
  await api.publish(skillOf([decision('ask', {}, { again: NOUL }, 'spin'), spin, end()], { 'source/notes.md': '' }));
  const reply = await api.answer(await api.start({ input: {} }), { again: true });
  expect(reply).toMatchObject({ error: 'limit_exceeded', resumable: false, version: 10_000 });
  expect(await api.get(`/runs/${reply.run_id}/log`)).toHaveLength(10_000);
});
