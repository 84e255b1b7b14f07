import { describe, expect, test } from 'vitest';
import { LIMITS } from '../format/limits.ts';
import { choice, decision, end, NOUL, procedureOf, router, SCORE, script, task } from '../format/testing/skills.ts';
import { fold } from './log/fold.ts';
import { getOutcome, needsHistory } from './outcome.ts';
import { replySchema } from './outcome-schema.ts';
import { isOver } from './run.ts';
import { AT, Driver, IDENTITY, REVIEWER, refusalOf, STARTER } from './testing/driver.ts';

const support = procedureOf(
  [
    decision('triage', { message: 'string', account: 'integer' }, { tone: choice('angry', 'calm') }, 'by-tone'),
    router('by-tone', 'tone', { angry: 'escalate', calm: 'reply' }),
    script('escalate', { message: 'string' }, { ticket: 'integer' }, 'end', { assets: ['assets/queues.json'] }),
    task('reply', { message: 'string' }, { reply: 'string' }, 'end', {
      references: [{ path: 'references/help.md', description: 'Help.' }],
    }),
    end({ tone: 'string' }),
  ],
  { 'assets/task.md': 'Answer {message}', 'assets/queues.json': '["tier2"]' },
);
const INPUT = { message: 'hello', account: 7 };

function atReply() {
  const driver = new Driver(support, INPUT);
  driver.answer({ tone: 'calm' });
  return driver;
}

describe('the five kinds of step', () => {
  test('a decision pauses with its questions and thresholds', () => {
    const { reply, status, log } = new Driver(support, INPUT);
    expect(status).toBe('paused');
    expect(reply).toEqual({
      paused: 'decision',
      step: 'triage',
      state: INPUT,
      questions: { tone: choice('angry', 'calm') },
      thresholds: { tone: 0.6 },
      run_id: IDENTITY.id,
      name: 'demo',
      revision: IDENTITY.revision,
      version: 1,
      head: log[0].hash,
      steps: [],
    });
  });

  test('a router is passed at once, and a task sees only its own inputs', () => {
    const { reply } = atReply();
    expect(reply.state).toEqual({ message: 'hello' });
    expect(replySchema.parse(reply)).toMatchObject({
      paused: 'client_task',
      task: 'Answer hello',
      references: [{ uri: 'demo/references/help.md', description: 'Help.' }],
      answer_with: { reply: 'string' },
      steps: [
        { event: 'step', step: 'triage', kind: 'decision', resolver: 'manual' },
        { event: 'step', step: 'by-tone', kind: 'router', to: 'reply' },
      ],
    });
  });

  test('a script is told its inputs, its assets and what comes next', () => {
    const driver = new Driver(support, INPUT);
    const reply = replySchema.parse(driver.answer({ tone: 'angry' }));
    expect(reply).toMatchObject({
      paused: 'execute',
      script: 'scripts/work.py',
      command: null,
      timeout: 60,
      requires: { interpreter: 'python' },
    });
    expect(reply.stdin).toEqual({
      state: { message: 'hello' },
      currentState: { message: 'hello' },
      assets: { queues: '["tier2"]' },
      expects: { step: 'end', kind: 'end', inputs: { tone: 'string' } },
    });
    expect(driver.status).toBe('running');
  });

  test("the result is the end step's inputs, and the history has every step", () => {
    const driver = atReply();
    expect(driver.answer({ reply: 'hi' }, {}, REVIEWER).state).toEqual({ tone: 'calm' });
    expect(driver.status).toBe('done');
    const manual = { resolver: 'manual', model: null, confidence: null, reviewed: false };
    const result = {
      task: 'Answer hello',
      references: [{ uri: 'demo/references/help.md', description: 'Help.' }],
      answer: { reply: 'hi' },
    };
    expect(driver.history).toEqual([
      {
        step: 'triage',
        kind: 'decision',
        input: INPUT,
        result: { answers: { tone: 'calm' } },
        attribution: manual,
        actor: STARTER,
        at: AT,
      },
      { step: 'by-tone', kind: 'router', input: { tone: 'calm' }, result: { to: 'reply' }, actor: STARTER, at: AT },
      { step: 'reply', kind: 'client_task', input: { message: 'hello' }, result, actor: REVIEWER, at: AT },
      { step: 'end', kind: 'end', input: { tone: 'calm' }, result: { tone: 'calm' }, actor: REVIEWER, at: AT },
    ]);
  });

  test('a task warns of an index that its object lacks', () => {
    const procedure = procedureOf([task('a', { order: 'object' }, { x: 'string' }, 'end'), end()], {
      'assets/task.md': '{order[id]}',
    });
    expect(new Driver(procedure, { order: {} }).reply).toMatchObject({
      task: '{order[id]}',
      warnings: [expect.stringContaining('{order[id]}')],
    });
  });

  test('only a decision that asks for the history is given it', () => {
    const driver = new Driver(
      procedureOf([
        decision('a', {}, { x: NOUL }, 'b'),
        decision('b', {}, { y: NOUL }, 'end', { history: true }),
        end(),
      ]),
    );
    const view = () => getOutcome(driver.procedure, driver.run, false, { defaultTimeout: 60, history: driver.history });
    expect([needsHistory(driver.procedure, driver.run), view().history]).toEqual([false, undefined]);
    driver.answer({ x: true });
    expect([needsHistory(driver.procedure, driver.run), view().history]).toMatchObject([true, [{ step: 'a' }]]);
  });
});

describe.each([
  ['string', ['', 'é😀'], [1, null]],
  ['integer', [0, -3, Number.MAX_SAFE_INTEGER], [1.5, '1', true, null]],
  ['float', [0, 1, 1.5, 1e300], ['1.5', false, null]],
  ['boolean', [false, true], [0, 'true', null]],
  ['object', [{}, { a: [null] }], [[], '{}', null]],
  ['list[*]', [[], [1, 'a']], [{}, '', null]],
])('a key of type %s', (type, good, bad) => {
  const procedure = procedureOf([task('a', { given: type }, { made: type }, 'end'), end({ given: type, made: type })]);

  test.each(good.map((value) => [value]))('takes %j', (value) => {
    expect(new Driver(procedure, { given: value }).answer({ made: value }).state).toEqual({
      given: value,
      made: value,
    });
  });

  test.each(bad.map((value) => [value]))('refuses %j', (value) => {
    expect(refusalOf(() => new Driver(procedure, { given: value }))).toMatchObject({
      kind: 'invalid_input',
      invalid: ['given'],
    });
    expect(refusalOf(() => new Driver(procedure, { given: good[0] }).answer({ made: value }))).toMatchObject({
      kind: 'invalid_output',
      invalid: ['made'],
    });
  });
});

describe('what does not fit', () => {
  test('missing, mistyped and surplus keys are all named, and their values are not', () => {
    expect(refusalOf(() => new Driver(support, { mesage: 'secret', account: 'secret' }))).toEqual({
      kind: 'invalid_input',
      location: 'triage',
      missing: ['message'],
      invalid: ['mesage', 'account'],
      message:
        'The input does not fit: "message" is missing; "mesage" is not asked for (did you mean "message"?); "account" must be an integer, not a string.',
    });
  });

  test.each([[{}], [{ reply: 'a', message: 'b' }], ['text'], [null], [[]], [false]])(
    'the answer %j leaves the pause standing',
    (answer) => {
      const driver = atReply();
      expect(refusalOf(() => driver.answer(answer))).toMatchObject({ kind: 'invalid_output', location: 'reply' });
      expect(driver.answer({ reply: 'hi' }).done).toBe(true);
    },
  );

  test('a flood of surplus keys gets a short refusal', () => {
    const flood = Object.fromEntries(Array.from({ length: 5_000 }, (_, n) => [`key${n}`, n]));
    expect(refusalOf(() => atReply().answer(flood)).message.length).toBeLessThan(1_000);
  });

  test('a key whose value is undefined is absent, and erases nothing', () => {
    expect(atReply().answer({ reply: 'hi', tone: undefined }).state).toEqual({ tone: 'calm' });
  });

  test('a pause that has not failed cannot be retried', () => {
    expect(refusalOf(() => atReply().retry())).toMatchObject({ kind: 'invalid_input', invalid: ['answer'] });
  });

  test('inputs and answers are held to the limits on JSON', () => {
    const large = 'x'.repeat(LIMITS.valueBytes);
    expect(refusalOf(() => new Driver(support, { ...INPUT, message: large })).kind).toBe('limit_exceeded');
    expect(refusalOf(() => atReply().answer({ reply: large })).kind).toBe('limit_exceeded');
    expect(refusalOf(() => new Driver(support, { ...INPUT, account: 2 ** 53 }))).toMatchObject({
      invalid: ['account'],
      message: expect.stringContaining('2^53'),
    });
  });
});

describe('routers', () => {
  const routed = (first, branch) =>
    new Driver(
      procedureOf([
        first,
        router('by', 'x', { [branch]: 'end', ...(branch === 'false' ? { true: 'a' } : { 1: 'a' }) }),
        end(),
      ]),
    );

  test.each([
    ['boolean', false, 'false'],
    ['integer', 0, '0'],
    ['float', 2, '2.0'],
    ['string', '', ''],
  ])('a task may answer a %s with %j, and is routed on it', (type, value, branch) => {
    expect(routed(task('a', {}, { x: type }, 'by'), branch).answer({ x: value }).done).toBe(true);
  });

  test.each([
    [false, NOUL, 'false'],
    [0, SCORE, '0'],
    ['', choice('', '1'), ''],
  ])('a decision may be answered %j, and is routed on it', (value, question, branch) => {
    expect(routed(decision('a', {}, { x: question }, 'by'), branch).answer({ x: value }).done).toBe(true);
  });

  test.each(['other', 'constructor', '__proto__'])('%s, which has no branch, fails the run for good', (value) => {
    const driver = routed(task('a', {}, { x: 'string' }, 'by'), 'known');
    expect(driver.answer({ x: value })).toMatchObject({
      error: 'invalid_input',
      step: 'by',
      resumable: false,
      invalid: ['x'],
    });
    expect(refusalOf(() => driver.retry()).kind).toBe('server');
  });

  test('a step that a loop returns to replaces its own keys', () => {
    const driver = new Driver(
      procedureOf([
        task('a', {}, { x: 'integer' }, 'by'),
        router('by', 'x', { 1: 'a', 2: 'end' }),
        end({ x: 'integer' }),
      ]),
    );
    expect(driver.answer({ x: 1 })).toMatchObject({ paused: 'client_task', step: 'a' });
    expect(driver.answer({ x: 2 }).state).toEqual({ x: 2 });
  });
});

describe('versions', () => {
  test('of two answers to one pause, the second is stale and learns the version', () => {
    const driver = new Driver(support, INPUT);
    driver.answer({ tone: 'calm' }, { version: 1 });
    expect(refusalOf(() => driver.answer({ tone: 'angry' }, { version: 1 }))).toMatchObject({
      kind: 'stale_run',
      version: 3,
      location: 'reply',
    });
  });

  test('an answer that names another step is stale', () => {
    expect(refusalOf(() => atReply().answer({ reply: 'hi' }, { step: 'triage' })).kind).toBe('stale_run');
  });

  test.each(['answer', 'claim', 'lapse', 'cancel'])('a run that is done takes no %s', (type) => {
    const driver = atReply();
    driver.answer({ reply: 'hi' });
    expect(refusalOf(() => driver.send({ type }))).toMatchObject({
      kind: 'server',
      message: expect.stringContaining('is done'),
    });
  });
});

describe('cancelling', () => {
  test('records who and why, needs no version, and is final', () => {
    const driver = atReply();
    const reply = driver.send({ type: 'cancel', version: undefined, reason: 'a duplicate' }, REVIEWER);
    expect(reply).toMatchObject({
      error: 'cancelled',
      step: 'reply',
      resumable: false,
      message: 'reviewer cancelled the run: a duplicate',
    });
    expect(driver.status).toBe('cancelled');
    expect(refusalOf(() => driver.answer({ reply: 'hi' })).kind).toBe('server');
  });

  test('is refused at a stale version', () => {
    expect(refusalOf(() => atReply().send({ type: 'cancel', version: 1 })).kind).toBe('stale_run');
  });
});

describe('the limit on log entries', () => {
  test('ends a loop of routers alone', () => {
    const driver = new Driver(
      procedureOf([
        decision('a', {}, { x: NOUL }, 'b'),
        router('b', 'x', { true: 'c', false: 'end' }),
        router('c', 'x', { true: 'b', false: 'end' }),
        end(),
      ]),
    );
    expect(driver.answer({ x: true })).toMatchObject({
      error: 'limit_exceeded',
      resumable: false,
      message: expect.stringContaining('10,000'),
    });
    expect(driver.log).toHaveLength(LIMITS.logEntries);
  });

  test('ends a loop of answers', () => {
    const driver = new Driver(
      procedureOf([decision('a', {}, { x: NOUL }, 'b'), router('b', 'x', { true: 'a', false: 'end' }), end()]),
    );
    while (!isOver(driver.run)) driver.answer({ x: true });
    expect([driver.reply.error, driver.log.length]).toEqual(['limit_exceeded', LIMITS.logEntries]);
  });

  test.each([
    [5, 'script_failed'],
    [4, 'limit_exceeded'],
  ])('with room for %i entries, a failed script gives %s', (room, error) => {
    const driver = new Driver(procedureOf([script('a', {}, {}, 'end'), end()]));
    const version = LIMITS.logEntries - room;
    driver.run = { ...driver.run, version, phase: { kind: 'claimed', lease: { holder: STARTER, version } } };
    expect(driver.answer({ error: 'script_failed' }).error).toBe(error);
    if (!driver.reply.resumable) return;
    driver.retry();
    expect(driver.answer({ output: {} })).toMatchObject({ done: true, version: LIMITS.logEntries });
  });
});

describe("keys that JavaScript's objects already have", () => {
  const procedure = procedureOf([
    decision('constructor', { valueOf: 'object' }, { constructor: choice('toString', 'b') }, 'by'),
    router('by', 'constructor', { toString: 'b', b: 'end' }),
    task('b', { constructor: 'string' }, { toJSON: 'string' }, 'end'),
    end({ constructor: 'string', valueOf: 'object' }),
  ]);

  test('are missing when they are not given', () => {
    expect(refusalOf(() => new Driver(procedure, {})).missing).toEqual(['valueOf']);
    expect(refusalOf(() => new Driver(procedure, { valueOf: {} }).answer({})).missing).toEqual(['constructor']);
  });

  test('are surplus when they are not asked for', () => {
    expect(refusalOf(() => new Driver(procedure, JSON.parse('{"valueOf": {}, "__proto__": {}}'))).invalid).toEqual([
      '__proto__',
    ]);
  });

  test('are ordinary keys otherwise', () => {
    const driver = new Driver(procedure, JSON.parse('{"valueOf": {"__proto__": 1}}'));
    expect(Object.entries(driver.reply.thresholds)).toEqual([['constructor', 0.6]]);
    expect(
      driver.answer({ constructor: 'toString' }, { attribution: { resolver: 'llm', confidence: {} } }).paused,
    ).toBe('review');
    driver.answer({});
    driver.answer({ toJSON: 'x' });
    const { state } = getOutcome(procedure, fold(procedure, IDENTITY, driver.sealed).run, false, {});
    expect(JSON.stringify(state)).toBe('{"constructor":"toString","valueOf":{"__proto__":1}}');
  });
});

test('the engine is pure: one run can be advanced twice, alike or differently', () => {
  const driver = new Driver(support, INPUT);
  const before = driver.run;
  const copy = structuredClone({ ...before, state: [...before.state] });
  const [calm, angry, calmAgain] = ['calm', 'angry', 'calm'].map((tone) => {
    driver.run = before;
    return driver.answer({ tone });
  });
  expect(calmAgain).toEqual(calm);
  expect(angry.step).toBe('escalate');
  expect({ ...before, state: [...before.state] }).toEqual(copy);
});
