import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, symlinkSync, truncateSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { declaring, zipOf } from '../../lib/agents/testing/archives.ts';
import { agentMachine, agentOf } from '../support/agents.ts';

const manifest = (version) => `[pack]\nnamespace = "acme"\nname = "hello"\nversion = "${version}"\n`;
const packOf = (version) => ({
  'pack.toml': manifest(version),
  'main.aip': agentOf({ Output: 'require("words") .. " " .. aip.file.load("acme@hello/dé jà.txt").content' }),
  'lua/words.lua': 'return CTX.PACK_IDENTITY',
  'dé jà.txt': version,
});
const under = (dir, files) => Object.fromEntries(Object.entries(files).map(([name, text]) => [`${dir}/${name}`, text]));
const INSTALLED = '../.aipack-base/pack/installed/acme';
const hello = async (box) => (await box.aip('run', 'acme@hello')).stdout;

test('a folder is packed, installed, listed and run; an unpacked copy wins', async () => {
  const unshared = { '.git/config': 'private', '.env': 'KEY=1', 'lua/.env.local': 'KEY=2' };
  const box = await agentMachine(under('my pack', { ...packOf('1.0.0'), ...unshared, '.env.example': 'KEY=' }));
  const archive = 'out/acme@hello-v1.0.0.aipack';
  expect((await box.aip('pack', 'my pack', '-o', 'out')).stdout).toBe(`${archive}\n`);
  expect((await box.aip('install', archive)).stdout).toContain('acme@hello 1.0.0 is installed');
  for (const name of Object.keys(unshared)) expect(box.read(`${INSTALLED}/hello/${name}`)).toBeUndefined();
  expect(box.read(`${INSTALLED}/hello/.env.example`)).toBe('KEY=');
  expect(await hello(box)).toBe('acme@hello 1.0.0\n');
  expect((await box.aip('list')).stdout).toMatch(/acme@hello +1.0.0.*core@doc.*demo@proof/s);
  expect((await box.aip('list', 'demo@')).stdout.match(/\w+@\w+/g)).toEqual(['demo@craft', 'demo@proof']);

  await box.aip('unpack', 'acme@hello');
  box.write({ '.aipack/pack/custom/acme/hello/dé jà.txt': 'mine' });
  expect((await box.aip('unpack', 'acme@hello')).stderr).toContain('already exists');
  expect(await hello(box)).toBe('acme@hello mine\n');
});

test('only a newer version replaces a pack, unless it is forced', async () => {
  const box = await agentMachine({
    'a.aipack': zipOf({ ...packOf('1.9.0'), stale: '' }),
    'b.aipack': zipOf(packOf('1.10.0')),
  });
  await box.aip('install', 'a.aipack');
  await box.aip('install', 'b.aipack');
  expect(box.read(`${INSTALLED}/hello/stale`)).toBeUndefined();
  expect((await box.aip('install', 'b.aipack')).stdout).toContain('was already installed');
  expect(await box.aip('install', 'a.aipack')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('newer than 1.9.0'),
  });
  await box.aip('install', 'a.aipack', '--force');
  expect(await hello(box)).toBe('acme@hello 1.9.0\n');
});

test('a folder with no manifest gets one, and a symlink out of it is not packed', async () => {
  const box = await agentMachine({ 'p/main.aip': '', secret: '' });
  expect((await box.aip('pack', 'p')).stderr).toContain('one has been written');
  expect((await box.aip('install', 'p')).stderr).toContain('`aip pack p` makes an archive');
  symlinkSync('../secret', path.join(box.cwd, 'p/link'));
  expect((await box.aip('pack', 'p')).stderr).toContain('"link" is a symlink to something outside it');
});

test('a pack is installed from a registry by name, and from an address', async () => {
  const files = {
    '/pack/acme/hello/stable/latest.toml': '[latest_stable]\nversion = "1.0.0"\nrel_path = "v1/a.aipack"',
    '/pack/acme/hello/stable/v1/a.aipack': zipOf(packOf('1.0.0')),
    '/b.aipack?signature=secret': zipOf(packOf('2.0.0')),
  };
  const registry = createServer(({ url }, response) => response.writeHead(files[url] ? 200 : 404).end(files[url]));
  await once(registry.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void registry.close().closeAllConnections());
  const url = `http://127.0.0.1:${registry.address().port}`;
  const box = await agentMachine({}, { variables: { AIPACK_REGISTRY: url } });

  expect((await box.aip('install', 'acme@hello')).stdout).toContain('1.0.0 is installed');
  expect((await box.aip('install', 'acme@other')).stderr).toContain('answered 404');
  await box.aip('install', `${url}/b.aipack?signature=secret`);
  expect(await hello(box)).toBe('acme@hello 2.0.0\n');
  expect(box.read(`${INSTALLED}/hello/pack.toml`)).toContain(`source = "${url}/b.aipack"`);
});

test('a pack is installed from a folder of a git repository, unless it links out of it', async () => {
  const box = await agentMachine({ ...under('repo/good', packOf('1.0.0')), ...under('repo/bad', packOf('2.0.0')) });
  const repo = path.join(box.cwd, 'repo');
  symlinkSync(box.home, path.join(repo, 'bad/home'));
  const git = (...args) =>
    `${execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.com', ...args], { cwd: repo, env: box.env })}`;
  for (const args of [
    ['init', '-q', '-b', 'main'],
    ['add', '.'],
    ['commit', '-qm', 'Add'],
  ])
    git(...args);

  await box.aip('install', `git+file://${repo}#good`);
  expect(box.read(`${INSTALLED}/hello/pack.toml`)).toContain(git('rev-parse', 'HEAD').trim());
  expect((await box.aip('install', `git+file://${repo}#bad`)).stderr).toContain('"home" is a symlink');
  expect(await hello(box)).toBe('acme@hello 1.0.0\n');
});

test('an archive that escapes, or is past a limit, is refused by name, and the installed pack stays', async () => {
  const box = await agentMachine({ 'good.aipack': zipOf(packOf('1.0.0')), 'huge.aipack': '' });
  await box.aip('install', 'good.aipack');
  const stray = path.join(box.home, 'stray');
  const holding = (files) => zipOf({ 'pack.toml': manifest('2.0.0'), ...files });
  const refused = [
    [holding({ '../../../../../stray': '' }), 'would land outside'],
    [holding({ [stray]: '' }), 'would land outside'],
    [holding({ 'a\0b': '' }), 'control character'],
    [declaring(holding({ link: '..' }), 'attributes', 0o120777 * 2 ** 16), '"link" is a symlink'],
    [declaring(holding({ big: 'x' }), 'size', 2 ** 30), 'the limit of 512 MiB'],
    [declaring(holding({ liar: Buffer.alloc(2 ** 20) }), 'size', 0), 'is damaged at "liar"'],
    [zipOf({ 'pack.toml': manifest('2.0.0').replace('acme', '../..') }), 'pack.namespace must be letters'],
    [zipOf({ 'main.aip': '' }), 'pack.toml in bad.aipack: there is none'],
    [holding({}).subarray(0, 60), 'is not a ZIP archive'],
  ];
  for (const [archive, cause] of refused) {
    box.write({ 'bad.aipack': archive });
    expect(await box.aip('install', 'bad.aipack')).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) });
  }
  truncateSync(path.join(box.cwd, 'huge.aipack'), 2 ** 30);
  expect((await box.aip('install', 'huge.aipack')).stderr).toContain('the limit of 512 MiB');

  expect(existsSync(stray)).toBe(false);
  expect(readdirSync(path.join(box.cwd, INSTALLED))).toEqual(['hello']);
  expect(readFileSync(path.join(box.cwd, INSTALLED, 'hello/dé jà.txt'), 'utf8')).toBe('1.0.0');
});
