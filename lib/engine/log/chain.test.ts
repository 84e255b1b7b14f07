import { expect, test } from 'vitest';
import { decision, end, NOUL, procedureOf, sha256 } from '../../format/testing/skills.ts';
import { fold } from '../run.ts';
import { Driver, IDENTITY } from '../testing/driver.ts';
import { findBreak, firstLink, unseal } from './chain.ts';

// Worked out with sha256sum, apart from this code. Stored logs depend on these bytes.
//   first link = SHA-256(run id, LF, name@revision)
//   hash       = SHA-256(previous hash, LF, header, LF, SHA-256(payload)), hashes being lowercase hex
const VECTOR = {
  run: { id: '0123456789abcdef', name: 'demo', revision: 'a0c9a747cf905794' },
  firstLink: 'd51b409948c1efc473a24a66d6d5198b736fd971840cc9b4d8f77eef57bfbc38',
  log: [
    {
      header:
        '{"seq":0,"type":"start","step":"triage","at":"2026-01-01T00:00:00.000Z","actor":{"id":"u1","name":"starter","kind":"user"}}',
      payload: '{"input":{"message":"héllo"},"delegate":false}',
      hash: '9cb1a86e53367070830785871cd443d08fa8ce4483c939a6d5310160753958b3',
    },
    {
      header:
        '{"seq":1,"type":"cancel","step":"triage","at":"2026-01-01T00:00:00.000Z","actor":{"id":"u1","name":"starter","kind":"user"}}',
      payload: '{}',
      hash: '9f75f4156709ee691f4da9b950b8100c032717741521b20fc4e78ce3d38d8abd',
    },
  ],
};

const procedure = procedureOf([decision('triage', { message: 'string' }, { billing: NOUL }, 'end'), end()]);

test('a run that is started and cancelled gives the test vector', () => {
  const driver = new Driver(procedure, { message: 'héllo' });
  const { head } = driver.send({ type: 'cancel' });
  expect(firstLink(VECTOR.run, sha256)).toBe(VECTOR.firstLink);
  expect(driver.sealed).toEqual(VECTOR.log);
  expect(head).toBe(VECTOR.log[1].hash);
  expect(findBreak(VECTOR.run, VECTOR.log, sha256)).toBeUndefined();
});

test.each(['id', 'name', 'revision'])('a log cannot be moved to a run with another %s', (key) => {
  expect(findBreak({ ...VECTOR.run, [key]: 'other' }, VECTOR.log, sha256)).toBe(0);
});

test('a log that lacks its start does not fold', () => {
  expect(() => fold(procedure, IDENTITY, VECTOR.log.slice(1).map(unseal))).toThrow('does not open with its start');
});
