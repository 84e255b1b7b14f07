import { appendFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from '../../host/testing/scratch.ts';
import { LogFile } from './log-file.ts';

const entry = (hash) => ({ header: '{}', payload: '"é"', hash });
const hashes = (lines) => lines.flatMap(({ entries }) => entries.map(({ hash }) => hash));
const append = (log, from, ...added) => {
  const { lines, counts } = log.append(from, added.map(entry));
  return [counts, ...hashes(lines)];
};

test('of two calls from one version, every reader counts the first', () => {
  const file = path.join(scratch(), 'run.log');
  const [one, other] = [new LogFile(file), new LogFile(file)];
  expect(append(one, 0, 'a', 'b')).toEqual([true, 'a', 'b']);
  expect(hashes(other.readNew())).toEqual(['a', 'b']);
  expect(append(other, 2, 'won')).toEqual([true, 'won']);
  expect(append(one, 2, 'lost')).toEqual([false, 'won']);
  expect(append(one, 2, 'late')).toEqual([false]);
  expect(other.readNew()).toEqual([]);
  expect(hashes(new LogFile(file).readNew())).toEqual(['a', 'b', 'won']);
});

test('a line torn by a crash does not count, and does not spoil the next', () => {
  const log = new LogFile(path.join(scratch(), 'run.log'));
  log.append(0, [entry('a')]);
  appendFileSync(log.path, '\n{"from":1,"writer":"x","entr');
  expect(log.readNew()).toEqual([]);
  expect(append(log, 1, 'b')).toEqual([true, 'b']);
  expect(hashes(new LogFile(log.path).readNew())).toEqual(['a', 'b']);
});
