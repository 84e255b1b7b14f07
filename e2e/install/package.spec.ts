import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { runBothMessages } from '../console/support/journey.ts';
import { expectPublicFiles } from '../console/support/public-files.ts';
import { billing } from '../console/support/skills.ts';
import { expect, signIn, test } from '../console/support/test.ts';

/** A folder whose node_modules has aip already, to try one that was installed in another way. */
const given = process.env.AIP_TEST_INSTALLED_IN;
let project: string;

const installed = (...parts: string[]): string => path.join(project, 'node_modules', 'aip', ...parts);
const filesIn = (folder: string): string[] => readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort();
const programs = (): Record<string, string> => JSON.parse(readFileSync(installed('package.json'), 'utf8')).bin;

function run(home: string, program: string, ...args: string[]): string {
  const env = { PATH: process.env.PATH, HOME: home };
  return execFileSync(installed(programs()[program]), args, { cwd: home, env, encoding: 'utf8' });
}

test.beforeAll(() => {
  test.setTimeout(900_000);
  project = given ?? mkdtempSync(path.join(tmpdir(), 'aip prôject-'));
  if (given) return;
  execFileSync('npm', ['pack', '--pack-destination', project], { stdio: 'pipe' });
  const [tarball] = readdirSync(project);
  writeFileSync(path.join(project, 'package.json'), '{}');
  execFileSync('npm', ['install', '--prefix', project, '--prefer-offline', `./${tarball}`], {
    cwd: project,
  });
});

test.afterAll(() => {
  if (!given) rmSync(project, { recursive: true, force: true });
});

test('it has every example, skill, pack and migration, and none of our tests or sources', () => {
  for (const folder of ['examples', 'skills', 'packs', 'prisma/migrations'])
    expect(filesIn(installed(folder))).toEqual(filesIn(folder));
  // Turbopack sometimes puts the one-line source of the editor's worker among its assets.
  const ours = filesIn(installed()).filter((file) => !/^node_modules|media\/editor\.worker\./.test(file));
  expect(ours.filter((file) => /(?<!\.d)\.tsx?$|\.(test|spec)\.|\.env$|\.node$/.test(file))).toEqual([]);
});

test('aip-spec and aip write, validate, run and test an example, and install the Agent Skills', ({ aip: { home } }) => {
  run(home, 'aip-spec', 'example', 'billing-support');
  run(home, 'aip-spec', 'validate', 'billing-support');
  const { run_id } = JSON.parse(run(home, 'aip', 'run', './billing-support', '-i', '{"message": "Twice!"}'));
  const ended = JSON.parse(run(home, 'aip', 'resume', run_id, '-i', '{"billing": true, "tone": "angry"}'));
  expect(ended).toMatchObject({ done: true, state: { message: 'Twice!' } });
  run(home, 'aip', 'example', 'expense-approval');
  run(home, 'aip', 'test', './expense-approval');

  mkdirSync(path.join(home, '.claude'));
  run(home, 'aip', 'skill', 'install');
  for (const skill of ['aip-compile', 'aip-runtime'])
    expect(existsSync(path.join(home, '.claude/skills', skill, 'SKILL.md'))).toBe(true);
});

test("a user's agent and a bundled pack run their Lua", ({ aip: { home } }) => {
  writeFileSync(path.join(home, 'shout.aip'), '# Output\n```lua\naip.file.save("out.txt", input:upper())\n```\n');
  run(home, 'aip', 'run', 'shout.aip', '-i', 'quiet');
  expect(readFileSync(path.join(home, 'out.txt'), 'utf8')).toBe('QUIET');

  writeFileSync(path.join(home, 'note.md'), 'A mispelt note');
  expect(run(home, 'aip', 'run', 'demo@proof', '-f', 'note.md', '--dry', 'req', '-v')).toContain('A mispelt note');
});

test('the SDK is imported by name, with its types', ({ aip: { home } }) => {
  const use = `import { AipError, Client } from 'aip';
    const client = new Client();
    const outcome = await client.run(${JSON.stringify(path.resolve('examples/billing-support'))}, { message: 'Hi' });
    // @ts-expect-error A type that had become \`any\` would allow this.
    const misuse = async () => (await client.list())[0].nmae;
    const refusal = await client.list().catch((error) => error);
    console.log('paused' in outcome && outcome.paused, refusal instanceof AipError);`;
  for (const name of ['use.mjs', 'use.mts']) writeFileSync(path.join(project, name), use);
  const printed = execFileSync(process.execPath, ['use.mjs'], { cwd: project, env: { HOME: home } });
  expect(String(printed)).toBe('decision true\n');

  const tsc = path.resolve('node_modules/typescript/bin/tsc');
  const nodeTypes = ['--types', 'node', '--typeRoots', path.resolve('node_modules/@types')];
  execFileSync(process.execPath, [tsc, '--noEmit', '--strict', '--module', 'nodenext', ...nodeTypes, 'use.mts'], {
    cwd: project,
    stdio: 'inherit',
  });
});

test('the server and the console work, whatever NODE_ENV the user has, and scripts keep it', async ({ page, aip }) => {
  const up = aip.node([installed(programs().aip), 'up', '--no-open', '--port', '0'], { NODE_ENV: 'development' });
  const link = await up.printed(/http\S+#code=\S+(?=\s)/);
  aip.url = new URL(link).origin;
  await expectPublicFiles(aip.url);
  const files = billing();
  // Next changes NODE_ENV in the process that also runs the scripts.
  files['scripts/escalate.mjs'] += "if (process.env.NODE_ENV !== 'development') process.exit(1);\n";
  await aip.publish(files);
  await signIn(page, link);
  await runBothMessages(page);

  // Its queries run on the reader thread.
  await page.getByRole('link', { name: 'Governance' }).click();
  await expect(page.getByRole('region', { name: 'Manual decisions' })).toContainText('2 of 2');
  await page.goto(new URL('/console/catalog/billing-support/source', link).href);
  await expect(page.locator('.monaco-editor')).toContainText('trigger_when');
  for (const screen of ['inbox', 'runs', 'server', 'catalog/billing-support/revisions'])
    expect((await page.request.get(new URL(`/console/${screen}`, link).href)).status()).toBe(200);
});
