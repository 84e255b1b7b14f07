import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { packagePath } from '../../lib/host/package.ts';
import { scratch, writeTree } from '../../lib/host/testing/scratch.ts';

test('npm start on too old a Node says so, and installs nothing', () => {
  const cwd = writeTree(scratch(), { 'package.json': JSON.stringify({ engines: { node: '>=999' } }) });
  const ready = spawnSync(process.execPath, [packagePath('scripts/ready.mjs')], { cwd, encoding: 'utf8' });
  expect(ready).toMatchObject({ status: 1, stderr: `AIP needs Node 999 or later, and this is ${process.version}.\n` });
  expect(readdirSync(cwd)).toEqual(['package.json']);
});
