import { appendFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from '../../host/testing/scratch.ts';
import { LogFile } from './log-file.ts';

const entry = (hash) => ({ header: '{}', payload: '"é"', hash });
const hashes = (log) => log.readNew().flatMap(({ entries }) => entries.map(({ hash }) => hash));

test('of two calls from one version, every reader counts the first', () => {
  const file = path.join(scratch(), 'run.log');
  const [one, other] = [new LogFile(file), new LogFile(file)];
  one.append(0, [entry('a'), entry('b')]);
  expect(hashes(other)).toEqual(['a', 'b']);
  other.append(2, [entry('won')]);
  one.append(2, [entry('lost')]);
  expect(hashes(one)).toEqual(['a', 'b', 'won']);
  expect(hashes(other)).toEqual(['won']);
});

test('a line torn by a crash does not count, and does not spoil the next', () => {
  const log = new LogFile(path.join(scratch(), 'run.log'));
  log.append(0, [entry('a')]);
  appendFileSync(log.path, '\n{"from":1,"writer":"x","entr');
  expect(hashes(log)).toEqual(['a']);
  log.append(1, [entry('b')]);
  expect(hashes(log)).toEqual(['b']);
});
