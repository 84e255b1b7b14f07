import { existsSync, readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { machine } from '../support/machine.ts';
import { oneScript } from '../support/procedures.ts';

async function refusal(line, variables = {}) {
  const box = machine(undefined, variables);
  box.skill(oneScript('mark()'));
  box.write({ afile: 'mine' });
  const { code, stdout, stderr } = await box.aip(...line.split(' '));
  expect(code).toBeGreaterThan(0);
  expect([readdirSync(box.cwd).sort(), box.read('afile')]).toEqual([['afile', 'demo'], 'mine']);
  return stdout + stderr;
}

const UNDER_A_FILE = 'afile is a file, not a folder';

test.each([
  ['run demo --run-file afile/x.json', UNDER_A_FILE],
  ['run demo --run-file demo', 'is a folder, not a file'],
  ['run demo --run-file new/', 'names no file'],
  ['run demo --workdir afile/x', 'There is no folder'],
  ['run demo --input demo', 'cannot be read'],
  ['run demo --batch demo', 'cannot be read'],
  ['new x --from afile/x', 'There is no file'],
  ['worker --workdir afile/x', UNDER_A_FILE],
  ['mcp --workdir absent', 'no such folder'],
  ['new x --out afile', UNDER_A_FILE],
  ['get demo --out afile/x', UNDER_A_FILE],
  ['schema --write demo', 'is a folder, not a file'],
  ['skill install --path afile/x', UNDER_A_FILE],
  ['audit export --out afile/x', UNDER_A_FILE],
  ['audit verify afile --against absent', 'does not exist'],
  ['governance q --store demo', 'is a folder, not a file'],
  ['db copy --to afile/x', UNDER_A_FILE],
  ['server --root afile/x', UNDER_A_FILE],
  ['server --config demo', 'is a folder, not a file'],
  ['server --init --config afile/x', UNDER_A_FILE],
])('aip %s names the flag, the path and the cause, and starts nothing', async (line, cause) => {
  const said = await refusal(line);
  for (const part of [...line.split(' ').slice(-2), cause]) expect(said).toContain(part);
  expect(said).not.toContain('internal');
});

// /proc exists, and yet mkdir says of it that it does not.
test.runIf(existsSync('/proc/self')).each([
  ['run demo --run-file /proc/a/b/x.json', {}],
  ['example billing-support --out /proc/a/b', {}],
  ['server --root /proc/a/b', {}],
  ['run demo', { AIP_HOME: '/proc/a/b' }],
  ['config --server localhost', { AIP_CONFIG: '/proc/a/b/config.json' }],
])('aip %s does not hang on a folder that cannot be made', async (line, variables) => {
  expect(await refusal(line, variables)).toMatch(/nothing can be written in \/proc|\/proc\/a cannot be written/);
});
