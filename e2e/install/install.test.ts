import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { packagePath } from '../../lib/host/package.ts';
import { scratch, writeTree } from '../../lib/host/testing/scratch.ts';
import manifest from '../../package.json';

/** A machine with npm and git, and a checkout that is built already and has nothing to fetch. */
function setUp() {
  const home = scratch();
  const [checkout, prefix] = [path.join(home, 'checkout'), path.join(home, 'prefix')];
  const env = { PATH: process.env.PATH, HOME: home, npm_config_offline: 'true', npm_config_update_notifier: 'false' };
  for (const part of ['dist/lib', 'skills', 'install.sh', 'lib/cli/aip.ts'])
    cpSync(packagePath(part), path.join(checkout, part), {
      recursive: true,
      // The large chunks are libraries that these commands do not load, and packing them takes seconds.
      filter: (file) => path.basename(file) !== '.cache' && statSync(file).size < 200_000,
    });
  const { name, bin, files } = manifest;
  const release = (version) =>
    writeTree(checkout, { 'package.json': JSON.stringify({ name, version, bin, files }), 'package-lock.json': '{}' });
  release('1.0.0');

  const run = (program, args, more = {}) =>
    spawnSync(program, args, { cwd: home, env: { ...env, ...more }, encoding: 'utf8' });
  const inCheckout = (program, ...args) => execFileSync(program, args, { cwd: checkout, env, stdio: 'pipe' });
  return {
    home,
    checkout,
    release,
    inCheckout,
    commit() {
      inCheckout('git', 'add', '.');
      inCheckout('git', '-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '-m', 'Release');
    },
    install: (...args) => run(path.join(checkout, 'install.sh'), args, { npm_config_prefix: prefix }),
    // npm's own prefix is elsewhere by now, and an update must not go there.
    command: (program, ...args) =>
      run(path.join(prefix, 'bin', program), args, { npm_config_prefix: path.join(home, 'elsewhere') }),
    version: () => JSON.parse(readFileSync(path.join(prefix, 'lib/node_modules/aip/package.json'), 'utf8')).version,
  };
}

const succeeded = { status: 0, stdout: expect.stringContaining('Installed aip') };

test('install.sh installs its own checkout and the Agent Skills, and aip self update renews both', () => {
  const { home, checkout, release, install, command, version } = setUp();
  mkdirSync(path.join(home, '.claude'));
  expect(install()).toMatchObject({ ...succeeded, stderr: expect.stringContaining('first on your PATH') });
  expect(command('aip-spec', '--version').status).toBe(0);
  expect(existsSync(path.join(home, '.claude/skills/aip-compile/SKILL.md'))).toBe(true);

  release('1.1.0');
  writeTree(checkout, { 'skills/aip-runtime/SKILL.md': 'Newer' });
  expect(command('aip', 'self', 'update')).toMatchObject(succeeded);
  expect(version()).toBe('1.1.0');
  expect(readFileSync(path.join(home, '.claude/skills/aip-runtime/SKILL.md'), 'utf8')).toBe('Newer');
});

test('a git URL is installed at its tag, or at its newest commit, on a machine with no agent', () => {
  const { checkout, release, inCheckout, commit, install, command, version } = setUp();
  inCheckout('git', 'init');
  commit();
  inCheckout('git', 'tag', 'first');
  release('2.0.0');
  commit();

  const url = `git+${pathToFileURL(checkout)}`;
  expect(install(`${url}#first`)).toMatchObject({ ...succeeded, stderr: expect.stringContaining('No agent') });
  expect(version()).toBe('1.0.0');
  expect(command('aip', 'self', 'update', url)).toMatchObject(succeeded);
  expect(version()).toBe('2.0.0');
  expect(install(`${url}#none`)).toMatchObject({ status: 1, stderr: expect.stringContaining('has no none') });
});

test('a tarball is installed, and stays when an update is given something else', () => {
  const { home, inCheckout, install, command, version } = setUp();
  inCheckout('npm', 'pack', '--pack-destination', home);
  expect(install('aip-1.0.0.tgz')).toMatchObject(succeeded);

  writeTree(home, { 'notes.tgz': 'Not an archive', 'other/package.json': '{"name": "other", "version": "1.0.0"}' });
  for (const [source, cause] of [
    ['aip', 'is not a folder, a file or a git URL'],
    ['aip@latest', 'is not a folder, a file or a git URL'],
    ['notes.tgz', 'is not a tarball of AIP'],
    ['other', 'is not a checkout of AIP'],
    [`${pathToFileURL(home)}/absent.git`, 'could not be cloned'],
  ])
    expect(command('aip', 'self', 'update', source)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(cause),
    });
  expect(version()).toBe('1.0.0');
});
