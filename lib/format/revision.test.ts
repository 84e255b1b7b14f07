import { expect, test } from 'vitest';
import { isSkipped } from './files.ts';
import { buildManifest, hashManifest, parseRef } from './revision.ts';
import { folderOf, sha256 } from './testing/skills.ts';

const { files } = folderOf({ 'SKILL.md': 'a', 'scripts/x.py': 'b' });
const revision = (of) => hashManifest(buildManifest(of, sha256), sha256);

test("the format's test vector", () => {
  expect(revision(files)).toBe('a0c9a747cf905794');
});

test('order and modes do not count', () => {
  expect(revision(files.toReversed().map((file) => ({ ...file, mode: 0o755 })))).toBe(revision(files));
});

test.each([
  ['a path', { 'SKILL.md': 'a', 'scripts/y.py': 'b' }],
  ['a line end', { 'SKILL.md': 'a\n', 'scripts/x.py': 'b' }],
  ['an empty file', { 'SKILL.md': 'a', 'scripts/x.py': 'b', empty: '' }],
])('%s counts', (_, changed) => {
  expect(revision(folderOf(changed).files)).not.toBe(revision(files));
});

test('paths sort by code point, and not by UTF-16 unit or locale', () => {
  const sorted = ['B', 'a', 'a-b', 'a/b', 'ｚ', '😀', '😁'];
  const folder = folderOf(Object.fromEntries(sorted.toReversed().map((path) => [path, ''])));
  expect(buildManifest(folder.files, sha256).map(({ path }) => path)).toEqual(sorted);
});

test('only the litter of tools is left out of a revision', () => {
  const litter = ['.git/HEAD', 'scripts/__pycache__/x', 'a/.aip/b', 'a/.DS_Store', 'x.pyc'];
  expect([...litter, '.gitignore', 'x.py', 'agent.aip'].filter(isSkipped)).toEqual(litter);
});

test('a ref is a name, with or without a revision', () => {
  expect(['a', 'a@latest'].map(parseRef)).toEqual([{ name: 'a' }, { name: 'a', revision: 'latest' }]);
});
