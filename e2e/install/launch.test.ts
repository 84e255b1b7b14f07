import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { FORMAT_VERSION } from '../../lib/format/version.ts';
import { packagePath } from '../../lib/host/package.ts';
import { scratch } from '../../lib/host/testing/scratch.ts';

function freshBuild() {
  const lib = path.join(scratch(), 'lib');
  cpSync(packagePath('dist/lib'), lib, { recursive: true, filter: (file) => path.basename(file) !== '.cache' });
  const cache = path.join(lib, '.cache');
  return {
    cache,
    version: (...flags) =>
      String(execFileSync(process.execPath, [...flags, path.join(lib, 'aip-spec.js'), '-V'])).trim(),
    cached: () =>
      readdirSync(cache, { recursive: true })
        .filter((name) => name.endsWith('.bin'))
        .map((name) => path.join(cache, name)),
  };
}

test('the first run makes a code cache, which V8 accepts at the next', () => {
  const { version, cached } = freshBuild();
  const stamps = () => cached().map((file) => statSync(file).mtimeMs);
  expect(version()).toBe(FORMAT_VERSION);
  const first = stamps();
  expect(first).not.toEqual([]);
  expect(version()).toBe(FORMAT_VERSION);
  expect(stamps()).toEqual(first);
});

test('a cache that is cut short, or made under other flags, is made again', () => {
  const { version, cached } = freshBuild();
  version('--no-opt');
  const files = cached();
  const foreign = files.map((file) => readFileSync(file));
  expect(version()).toBe(FORMAT_VERSION);
  for (const [index, file] of files.entries()) expect(readFileSync(file).equals(foreign[index])).toBe(false);

  for (const file of files) writeFileSync(file, readFileSync(file).subarray(0, 100));
  expect(version()).toBe(FORMAT_VERSION);
  expect(Math.min(...files.map((file) => statSync(file).size))).toBeGreaterThan(100);
});

test('a command runs where no cache can be written', () => {
  const { version, cache } = freshBuild();
  writeFileSync(cache, 'A file in its way stops even root.');
  expect(version()).toBe(FORMAT_VERSION);
});
