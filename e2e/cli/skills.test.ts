import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { skillMd } from '../../lib/format/testing/skills.ts';
import { FORMAT_VERSION } from '../../lib/format/version.ts';
import { packagePath } from '../../lib/host/package.ts';
import { writeTree } from '../../lib/host/testing/scratch.ts';
import { machine } from '../support/machine.ts';

const SKILLS = ['aip-compile', 'aip-runtime'];
const textOf = (...parts) => readFileSync(packagePath('skills', ...parts), 'utf8');

test('each agent that is found gets both skills, and loses them again', async () => {
  const { aip, home } = machine();
  expect((await aip('skill', 'install')).stderr).toContain('No agent was found');
  writeTree(home, { '.claude/x': '', '.cline/x': '', '.config/opencode/x': '' });
  await aip('skill', 'install');
  const places = ['.claude/skills', '.agents/skills', '.config/opencode/skills'].map((dir) => path.join(home, dir));
  expect(places.map((dir) => readdirSync(dir))).toEqual([SKILLS, SKILLS, SKILLS]);

  const listed = (await aip('skill', 'list', '--json')).json;
  expect(listed).toHaveLength(10);
  expect(listed.filter(({ skills }) => skills['aip-runtime'] === 'installed').map(({ agent }) => agent)).toEqual([
    'claude-code',
    'cline',
    'opencode',
  ]);
  expect((await aip('skill', 'install', 'cline')).code).toBe(0);
  await aip('skill', 'remove');
  expect(places.flatMap((dir) => readdirSync(dir))).toEqual([]);
});

test('a folder or a link that is not ours is neither replaced nor removed', async () => {
  const { aip, write, read, cwd } = machine();
  write({ 'mine/aip-compile/SKILL.md': 'Mine.', 'linked/x': '' });
  expect(await aip('skill', 'install', '--path', 'mine')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('left as it is'),
  });
  expect(read('mine/aip-runtime/SKILL.md')).toBe(textOf('aip-runtime/SKILL.md'));
  symlinkSync(path.join(cwd, 'mine/aip-runtime'), path.join(cwd, 'linked/aip-runtime'));
  expect((await aip('runtime', '--skill', '--out', 'linked')).code).toBe(1);
  await aip('skill', 'remove', '--path', 'mine');
  expect(read('mine/aip-compile/SKILL.md')).toBe('Mine.');
});

test('aip-spec installs the skill for compiling, and aip runtime the other', async () => {
  const { aip, launch, cwd } = machine();
  await launch(['skill', 'install', '--path', 'a'], { command: 'aip-spec' }).ended;
  await aip('runtime', '--skill', '--out', 'b');
  expect(['a', 'b'].flatMap((dir) => readdirSync(path.join(cwd, dir)))).toEqual(SKILLS);
});

test.each(SKILLS)('%s names itself and the current format', (name) => {
  const frontmatter = parse(textOf(name, 'SKILL.md').split('---\n')[1]);
  expect(frontmatter).toMatchObject({ name, metadata: { 'aip-version': FORMAT_VERSION } });
});

test('the procedure, the script and the case that aip-compile teaches from agree', async () => {
  const [procedure, script, cases] = [...textOf('aip-compile/references/format.md').matchAll(/```\w+\n(.*?)```/gs)].map(
    ([, block]) => block,
  );
  const { aip, skill } = machine();
  const dir = skill({
    'SKILL.md': skillMd(procedure),
    'scripts/apply-policy.mjs': script,
    'tests/cases.yaml': cases,
    'assets/limits.json': '{"most": 50}',
    'assets/explain.md': '{message}',
    'references/warranty.md': '',
    'source/notes.md': '',
  });
  expect((await aip('test', dir, '--json')).json).toMatchObject({ passed: 1, failed: 0 });
});

test('aip new keeps its sources, gives a procedure that runs, and overwrites nothing', async () => {
  const { aip, write, read, cwd } = machine();
  write({
    'my runbook.md': '\uFEFFÉtape 1\r\n',
    'old/.env': 'KEY=secret',
    'old/SKILL.md': 'Old.',
    'old/.git/HEAD': '',
    'other/my runbook.md': '',
  });
  expect((await aip('new', 'refunds', '--from', 'my runbook.md', 'old/')).code).toBe(0);
  expect([read('refunds/source/my runbook.md'), read('refunds/source/old/SKILL.md')]).toEqual([
    '\uFEFFÉtape 1\r\n',
    'Old.',
  ]);
  expect(existsSync(path.join(cwd, 'refunds/source/old/.git'))).toBe(false);
  expect(existsSync(path.join(cwd, 'refunds/source/old/.env'))).toBe(false);
  expect(read('refunds/source/COVERAGE.md')).toContain('| All | old/.env | Hidden');
  expect(await aip('validate', 'refunds')).toMatchObject({ code: 0, stderr: '' });
  expect((await aip('run', './refunds', '-i', { request: 'x' })).json.paused).toBe('client_task');

  expect((await aip('new', 'refunds')).stderr).toContain('already exists');
  expect((await aip('new', 'My Skill')).stderr).toContain('must be');
  expect((await aip('new', 'twins', '--from', 'my runbook.md', 'other/my runbook.md')).stderr).toContain('a second');
  expect(existsSync(path.join(cwd, 'twins'))).toBe(false);
});
