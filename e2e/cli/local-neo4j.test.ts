import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { packagePath } from '../../lib/host/package.ts';

test.each([
  ['--help', 0, /\[port\].*default: 7687/s],
  ['--prot', 1, /unknown option/],
  ['bolt', 1, /from 1 to 65535/],
])('npm run neo4j -- %s starts nothing, and prints no stack', (argument, code, says) => {
  const { status, stdout, stderr } = spawnSync(process.execPath, [packagePath('scripts/neo4j.mjs'), argument]);
  expect([status, `${stdout}${stderr}`]).toEqual([code, expect.stringMatching(says)]);
  expect(`${stderr}`).not.toMatch(/^\s+at /m);
});
