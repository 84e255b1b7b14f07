import { expect, test } from 'vitest';
import { decision, end, NOUL, procedureOf, sha256 } from '../../format/testing/skills.ts';
import { Driver, IDENTITY, refusalOf } from '../testing/driver.ts';
import { findBreak, firstLink, unseal } from './chain.ts';
import { fold } from './fold.ts';

// Worked out with sha256sum, apart from this code. Stored logs depend on these bytes.
//   first link = SHA-256(run id, LF, name@revision)
//   hash       = SHA-256(previous hash, LF, header, LF, SHA-256(payload)), hashes being lowercase hex
const VECTOR = {
  run: { id: '0123456789abcdef', name: 'demo', revision: 'a0c9a747cf905794' },
  firstLink: 'd51b409948c1efc473a24a66d6d5198b736fd971840cc9b4d8f77eef57bfbc38',
  log: [
    {
      header:
        '{"seq":0,"rules":2,"type":"start","step":"triage","at":"2026-01-01T00:00:00.000Z","actor":{"id":"u1","name":"starter","kind":"user"}}',
      payload: '{"salt":"00112233445566778899aabbccddeeff","input":{"message":"héllo"},"delegate":false}',
      hash: 'c0f3af218fcff470a0bbf357a14fd06db853563612e869f1cb38aa8837f7d0ff',
    },
    {
      header:
        '{"seq":1,"rules":2,"type":"cancel","step":"triage","at":"2026-01-01T00:00:00.000Z","actor":{"id":"u1","name":"starter","kind":"user"}}',
      payload: '{"salt":"00112233445566778899aabbccddeeff"}',
      hash: '442664e7ce99ef5b231dccef6ccb9a0e297a1ee86cdee1a36224fc24e7c4396c',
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
  expect(() => fold(procedure, IDENTITY, VECTOR.log.slice(1))).toThrow('does not open with its start');
});

test.each([
  ['newer rules', '"rules":2', '"rules":3', 'version 3 of the rules'],
  ['an unknown type', '"cancel"', '"erase"', 'the type "erase"'],
])('an entry with %s is refused', (_, known, unknown, said) => {
  const entry = { ...VECTOR.log[1], header: VECTOR.log[1].header.replace(known, unknown) };
  expect(refusalOf(() => unseal(entry))).toMatchObject({
    kind: 'not_supported',
    message: expect.stringContaining(said),
  });
});
