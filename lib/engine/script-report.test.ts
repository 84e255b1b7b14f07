import { describe, expect, test } from 'vitest';
import { LIMITS } from '../format/limits.ts';
import { end, procedureOf, router, script, task } from '../format/testing/skills.ts';
import { readStepTimeout } from './step-timeout.ts';
import { Driver, REVIEWER, refusalOf, STARTER, WORKER } from './testing/driver.ts';

const procedure = procedureOf([
  script('count', {}, { n: 'integer' }, 'by', { timeout: 5 }),
  router('by', 'n', { 0: 'count', 1: 'end' }),
  end({ n: 'integer' }),
]);
const FINISH = { output: { n: 1 } };

describe("a script's result", () => {
  test('is recorded with its time and host', () => {
    const driver = new Driver(procedure);
    expect(driver.reply.timeout).toBe(5);
    expect(driver.answer({ ...FINISH, seconds: 0.5, host: 'box' })).toMatchObject({
      done: true,
      steps: [{ seconds: 0.5 }, { to: 'end' }],
    });
    expect(driver.history[0]).toMatchObject({
      kind: 'execution',
      result: { n: 1 },
      seconds: 0.5,
      host: 'box',
    });
  });

  test.each([
    ['is missing a key', {}, { missing: ['n'] }],
    ['has a mistyped key', { n: '1' }, { invalid: ['n'] }],
    ['has a surplus key', { n: 1, m: 2 }, { invalid: ['m'] }],
    ['has an integer past 2^53', { n: 2 ** 53 }, { invalid: ['n'], message: expect.stringContaining('2^53') }],
    ['is too large', { n: 'x'.repeat(LIMITS.valueBytes) }, { message: expect.stringContaining('16 MiB') }],
  ])('fails the step if its output %s', (_, output, detail) => {
    const driver = new Driver(procedure);
    expect(driver.answer({ output })).toMatchObject({
      error: 'invalid_output',
      resumable: true,
      script: 'scripts/work.py',
      ...detail,
    });
    expect(driver.run.state.size).toBe(0);
  });

  test.each([[{ n: 1 }], [{ output: [] }], [{ error: 'lease_lapsed' }], [{ ...FINISH, error: 'timeout' }], [null]])(
    '%j is no report, and is refused',
    (answer) => {
      expect(refusalOf(() => new Driver(procedure).answer(answer))).toMatchObject({
        kind: 'invalid_input',
        invalid: ['answer'],
      });
    },
  );

  test('keeps the last 64 KiB of stderr, in whole characters', () => {
    const { stderr } = new Driver(procedure).answer({ error: 'script_failed', stderr: `${'😀'.repeat(40_000)}end` });
    expect(stderr).toBe(`${'😀'.repeat(LIMITS.stderrBytes / 4 - 1)}end`);
  });

  test('is told of the steps behind a router, even one that loops', () => {
    const looping = procedureOf([
      script('a', {}, { n: 'integer' }, 'by'),
      router('by', 'n', { 0: 'by', 1: 'end' }),
      end({ n: 'integer' }),
    ]);
    const by = { step: 'by', kind: 'router', branch_on: 'n' };
    expect(new Driver(looping).reply.stdin.expects).toEqual({
      ...by,
      branches: { 0: { ...by, branches: {} }, 1: { step: 'end', kind: 'end', inputs: { n: 'integer' } } },
    });
  });
});

describe('retries', () => {
  const failed = () => {
    const driver = new Driver(procedure);
    driver.answer({ error: 'script_failed', exit_code: 2, stderr: 'boom' });
    return driver;
  };

  test('a failure stays in the history after a retry succeeds', () => {
    const driver = failed();
    expect([driver.status, driver.reply]).toMatchObject([
      'failed',
      { error: 'script_failed', step: 'count', resumable: true },
    ]);
    expect(driver.retry().paused).toBe('execute');
    driver.answer(FINISH);
    expect(driver.types).toEqual(['start', 'claim', 'failure', 'retry', 'claim', 'step', 'step', 'step']);
    expect(driver.history[0]).toMatchObject({
      kind: 'error',
      step_kind: 'execution',
      result: { kind: 'script_failed', exit_code: 2, stderr: 'boom' },
    });
  });

  test('a retry cannot change the state', () => {
    expect(refusalOf(() => failed().answer(FINISH)).message).toContain('cannot change the state');
  });

  test('a failed step cannot be claimed, but can be cancelled', () => {
    expect(refusalOf(() => failed().send({ type: 'claim' })).kind).toBe('conflict');
    expect(failed().send({ type: 'cancel' }).error).toBe('cancelled');
  });

  test('the step key outlasts a retry, and changes with the next visit', () => {
    const driver = new Driver(procedure);
    const key = driver.reply.step_key;
    driver.answer({ error: 'timeout' });
    expect(driver.retry().step_key).toBe(key);
    expect(driver.answer({ output: { n: 0 } })).toMatchObject({
      step: 'count',
      step_key: expect.not.stringMatching(`^${key}$`),
    });
  });
});

describe('leases', () => {
  test.each([
    ['a delegated run', { delegate: true }],
    ['a starter who cannot run scripts', { claim: false }],
  ])('%s waits for a claim, and takes no result before it', (_, options) => {
    const driver = new Driver(procedure, {}, options);
    expect(driver.reply).toMatchObject({ paused: 'waiting', claimed_by: null });
    expect(refusalOf(() => driver.answer(FINISH)).kind).toBe('conflict');
    expect(driver.send({ type: 'claim', worker: 'w1' }, WORKER).paused).toBe('execute');
    expect(driver.run.worker).toBe('w1');
    expect(driver.answer(FINISH, {}, WORKER).done).toBe(true);
  });

  test("someone else's answer that reaches a script does not hand them its lease", () => {
    const driver = new Driver(procedureOf([task('a', {}, { x: 'string' }, 'b'), script('b', {}, {}, 'end'), end()]));
    expect(driver.answer({ x: '' }, {}, REVIEWER).paused).toBe('waiting');
  });

  test('a held lease admits no second claim, even by its holder, and no result from another', () => {
    const driver = new Driver(procedure);
    for (const actor of [WORKER, STARTER])
      expect(refusalOf(() => driver.send({ type: 'claim' }, actor)).kind).toBe('lease_held');
    expect(refusalOf(() => driver.answer(FINISH, {}, WORKER)).kind).toBe('lease_held');
  });

  test('only a held lease can lapse', () => {
    expect(refusalOf(() => new Driver(procedure, {}, { delegate: true }).send({ type: 'lapse' })).kind).toBe(
      'conflict',
    );
  });

  test('a result after a cancellation is refused', () => {
    const driver = new Driver(procedure);
    const { version } = driver.reply;
    driver.send({ type: 'cancel' });
    expect(refusalOf(() => driver.answer(FINISH, { version })).kind).toBe('stale_run');
  });
});

describe('a lapsed lease', () => {
  const lapsed = () => {
    const driver = new Driver(procedure);
    const { version } = driver.reply;
    driver.send({ type: 'lapse' });
    return { driver, late: (report, actor) => driver.answer(report, { version }, actor) };
  };

  test('fails the step as resumable', () => {
    expect(lapsed().driver.reply).toMatchObject({ error: 'lease_lapsed', resumable: true });
  });

  test("still takes its holder's late result, once", () => {
    const { late } = lapsed();
    expect(refusalOf(() => late(FINISH, WORKER)).kind).toBe('lease_held');
    expect(late({ output: { n: 0 } }).paused).toBe('execute');
    expect(refusalOf(() => late(FINISH)).kind).toBe('stale_run');
  });

  test('takes a late failure too, and then nothing more', () => {
    const { late } = lapsed();
    expect(late({ error: 'timeout' }).error).toBe('timeout');
    expect(refusalOf(() => late(FINISH)).kind).toBe('stale_run');
  });

  test('takes no result once someone has retried', () => {
    const { driver, late } = lapsed();
    driver.retry();
    expect(refusalOf(() => late(FINISH)).kind).toBe('stale_run');
  });
});

test('AIP_STEP_TIMEOUT is seconds, or a word for no limit', () => {
  expect([undefined, '', ' 2.5 ', '0', 'None', 'inf'].map(readStepTimeout)).toEqual([60, 60, 2.5, null, null, null]);
  for (const setting of ['-1', 'soon'])
    expect(refusalOf(() => readStepTimeout(setting)).message).toContain(`"${setting}"`);
});
