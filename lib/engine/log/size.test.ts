import { expect, test } from 'vitest';
import { LIMITS } from '../../format/limits.ts';
import { end, procedureOf, script, sha256 } from '../../format/testing/skills.ts';
import { advance } from '../engine.ts';
import { AT, Driver, refusalOf, STARTER } from '../testing/driver.ts';
import { assertRoom, payloadLength } from './size.ts';

test('a log takes a call up to its limit in bytes, and past it only a lapse or a cancellation', () => {
  const { procedure, run } = new Driver(procedureOf([script('work', {}, { n: 'integer' }, 'end'), end()]));
  const after = (command) =>
    advance(procedure, run, { version: run.version, ...command }, { actor: STARTER, at: AT, sha256 });
  const answered = after({ type: 'answer', answer: { output: { n: 1 } } });
  const room = LIMITS.logBytes - payloadLength(answered.sealed);
  assertRoom(room, answered);
  expect(refusalOf(() => assertRoom(room + 1, answered))).toMatchObject({
    kind: 'limit_exceeded',
    message: expect.stringContaining('256 MiB'),
  });
  for (const type of ['lapse', 'cancel']) expect(() => assertRoom(LIMITS.logBytes, after({ type }))).not.toThrow();
});
