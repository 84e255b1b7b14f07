import { expect, test } from 'vitest';
import { LIMITS } from '../../format/limits.ts';
import { end, procedureOf, script, task } from '../../format/testing/skills.ts';
import { commandFor } from '../due-work.ts';
import { advance } from '../engine.ts';
import { contextFor, Driver, refusalOf, STARTER } from '../testing/driver.ts';
import { payloadLength } from './chain.ts';
import { historyWithin } from './history.ts';

const scripts = procedureOf([script('one', {}, {}, 'two'), script('two', {}, {}, 'end'), end()]);
const REPORT = { type: 'answer', answer: { output: {} } };
const after = (run, command) => advance(scripts, run, { version: run.version, ...command }, contextFor(STARTER));

test('a log takes a call up to its limit in bytes, and past it only a lapse or a cancellation', () => {
  const { run } = new Driver(scripts);
  const room = LIMITS.logBytes - payloadLength(after(run, REPORT).sealed);
  expect(after({ ...run, logLength: room }, REPORT).run.logLength).toBe(LIMITS.logBytes);
  expect(refusalOf(() => after({ ...run, logLength: room + 1 }, REPORT))).toMatchObject({
    kind: 'limit_exceeded',
    message: expect.stringContaining('256 MiB'),
  });
  for (const type of ['lapse', 'cancel'])
    expect(after({ ...run, logLength: LIMITS.logBytes }, { type }).entries).toHaveLength(1);
});

test("a log holds an input once, and its history gives it with each step's", () => {
  const TEXT = { text: 'string' };
  const procedure = procedureOf([task('draft', TEXT, { note: 'string' }, 'end'), end(TEXT)], {
    'assets/task.md': 'Read {text}',
  });
  const driver = new Driver(procedure, { text: 'needle' });
  driver.answer({ note: '' });
  expect(driver.sealed.map(({ payload }) => payload.includes('needle'))).toEqual([true, false, false]);
  expect(driver.history).toMatchObject([
    { input: { text: 'needle' }, result: { task: 'Read needle', references: [], answer: { note: '' } } },
    { input: { text: 'needle' }, result: { text: 'needle' } },
  ]);
  expect(historyWithin(procedure, driver.log, 100)).toBeUndefined();
});

test('a lease comes with its lapse as due work, which does nothing once the visit is over', () => {
  const driver = new Driver(scripts);
  const [first] = driver.transition.due;
  expect(driver.transition).toMatchObject({ due: [{ kind: 'lapse', version: 2, seconds: 30 }], obsolete: [] });
  expect(commandFor(driver.run, first)).toEqual({ type: 'lapse', version: 2 });
  driver.send(REPORT);
  expect(driver.transition).toMatchObject({ due: [{ version: 4 }], obsolete: [{ version: 2 }] });
  expect(commandFor(driver.run, first)).toBeUndefined();
  driver.send({ type: 'cancel' });
  expect(driver.transition).toMatchObject({ due: [], obsolete: [{ version: 4 }] });
});

test('an entry that changes neither step nor phase makes nothing stale, and leaves the lease as it is', () => {
  const { run } = new Driver(scripts);
  const later = { ...run, version: run.version + 2 };
  for (const version of [2, 3, 4]) expect(after(later, { ...REPORT, version }).run.step).toBe('two');
  expect(after(later, { type: 'cancel', version: 3 }).obsolete).toMatchObject([{ version: 2 }]);
  expect(after(later, commandFor(later, { kind: 'lapse', version: 2 })).run.phase.kind).toBe('failed');
  for (const version of [1, 5])
    expect(refusalOf(() => after(later, { type: 'cancel', version })).kind).toBe('stale_run');
});
