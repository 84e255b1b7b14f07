import { existsSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { RUNTIME_BLOCK } from '../../lib/format/runtime-block.ts';
import { end, task } from '../../lib/format/testing/skills.ts';
import { eventually, isAlive, machine } from '../support/machine.ts';
import { ANGRY, INPUT, nodeSkill, oneScript, triage } from '../support/procedures.ts';
import { serve } from '../support/server.ts';

const lines = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

/** Puts the command on a terminal of its own, whose screen comes back as stdout. */
const ON_TERMINAL = `export NO_COLOR=1; set -- python3 -c 'import pty, sys; pty.spawn(sys.argv[1:])' "$@"`;

describe('validate', () => {
  test('on a terminal, shows each issue under its line', async () => {
    const box = machine();
    box.skill({ ...triage(), 'SKILL.md': triage()['SKILL.md'].replace('name: demo', 'name: Demo') });
    const { stdout } = await box.launch(['validate', 'demo'], { shell: ON_TERMINAL }).ended;
    expect(stdout.split('\r\n')).toEqual([
      'demo/SKILL.md:2:1 error invalid_name',
      expect.stringMatching(/^ {2}"name" must be/),
      '     2 | name: Demo',
      '       | ^',
      '',
      'INVALID: demo (1 error)',
      '',
    ]);
  });

  test('prints its verdict, and each issue as a JSON line with its place', async () => {
    const box = machine();
    const files = triage();
    box.skill(files);
    expect(await box.aip('validate', 'demo')).toMatchObject({
      code: 0,
      stdout: 'VALID: demo (name: demo)\n',
      stderr: '',
    });
    box.skill({ 'SKILL.md': files['SKILL.md'].replace('A skill for tests.', 'Use when: refunds') });
    const { code, stdout, stderr } = await box.aip('validate', 'demo');
    expect([code, stdout]).toEqual([1, 'INVALID: 1 error(s) — see stderr\n']);
    expect(lines(stderr)).toMatchObject([
      { path: 'demo/SKILL.md', line: 3, message: expect.stringContaining('"Use when: refunds"') },
    ]);
    expect((await box.aip('run', './demo')).json).toMatchObject({ error: 'invalid_skill', run_id: null });
  });

  test('names a link, a missing folder and a file', async () => {
    const box = machine();
    symlinkSync('../SKILL.md', path.join(box.skill(triage()), 'source/link'));
    const issues = async (target) =>
      lines((await box.aip('validate', target)).stderr).map((issue) => `${issue.kind} ${issue.path}`);
    expect(await issues('demo')).toEqual(['unsafe_path demo/source/link']);
    expect(await issues('absent')).toEqual(['file_not_found absent']);
    expect(await issues('demo/SKILL.md')).toEqual(['not_a_directory demo/SKILL.md']);
  });
});

test('the format prints its version, block, schema and examples', async () => {
  const box = machine();
  const spec = (...args) => box.launch(args, { command: 'aip-spec' }).ended;
  expect((await spec('--version')).stdout).toBe('0.6a1\n');
  expect((await box.aip('--version')).stdout).toMatch(/^aip \d\S+ format 0\.6a1\n$/);
  expect((await spec('runtime')).stdout).toBe(`${RUNTIME_BLOCK}\n`);
  await spec('schema', '--write', 'out/schema.json');
  expect(JSON.parse(box.read('out/schema.json')).required).toEqual(['purpose', 'trigger_when', 'steps']);
  expect((await spec('example')).stdout).toContain('incident-response');
  expect([(await spec('example', 'billing-support')).code, (await spec('example', 'billing-support')).code]).toEqual([
    0, 1,
  ]);
});

test.each([
  ['run'],
  ['rnu'],
  ['runs', '--limit', '0'],
  ['pin', 'demo'],
  ['schema', '--write', '-'],
  ['audit', 'export', '--out', '-'],
  ['retire', 'demo'],
  ['user', 'add', 'x', '--scopes', 'root'],
])('aip %s %s is a usage error', async (...args) => {
  expect(await machine().aip(...args)).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining('error: '),
  });
});

describe('--input', () => {
  test('is a file as Windows saves it, standard input, or JSON itself', async () => {
    const box = machine();
    box.skill(triage());
    box.write({ 'start.json': '\uFEFF{\r\n"message": "é"\r\n}\r\n' });
    expect((await box.aip('run', 'demo', '--input', 'start.json')).json.state).toEqual({ message: 'é' });
    expect((await box.launch(['run', 'demo', '-i', '-'], { stdin: '{"message": ""}' }).ended).json.state).toEqual({
      message: '',
    });
    expect(
      (await box.aip('run', 'demo', '-i', (await box.aip('info', 'demo', '--example-input')).stdout)).json.paused,
    ).toBe('decision');
  });

  test.each([
    ['absent.json', 'absent.json cannot be read: there is no such file'],
    ['comma.json', 'line 3, column 1'],
    ['utf16.json', 'utf16.json is not UTF-8'],
    ['{"message": 9007199254740993}', 'past 2^53 at "message"'],
  ])('%s is refused with its cause, and starts no run', async (source, message) => {
    const box = machine();
    box.skill(triage());
    box.write({ 'comma.json': '{\n"message": "a",\n}', 'utf16.json': Buffer.from('\uFEFF{}', 'utf16le') });
    const { code, json } = await box.aip('run', 'demo', '-i', source);
    expect([code, json.error, json.message]).toEqual([1, 'invalid_input', expect.stringContaining(message)]);
    expect(existsSync(path.join(box.env.AIP_HOME, 'runs'))).toBe(false);
  });
});

describe('--interactive', () => {
  const types = { flag: 'boolean', count: 'integer', text: 'string', tags: 'list[*]' };
  const form = nodeSkill([task('fill', {}, types, 'end'), end(types)], '');

  test('reads each type, and takes false, 0 and "" for answers', async () => {
    const box = machine();
    box.skill(form);
    const { json, stderr } = await box.launch(['run', 'demo', '--interactive'], {
      stdin: 'n\r\n9007199254740993\r\n0\r\n\r\n[]\r\n',
    }).ended;
    expect(json.state).toEqual({ flag: false, count: 0, text: '', tags: [] });
    expect(stderr).toContain('count must be under 2^53');
  });

  test('on a terminal, takes an empty text only when it is confirmed, and tells of """ at each task', async () => {
    const box = machine();
    const outputs = { a: 'string', b: 'string' };
    box.skill(
      nodeSkill([task('one', {}, { a: 'string' }, 'two'), task('two', {}, { b: 'string' }, 'end'), end(outputs)], ''),
    );
    const { stdout } = await box.launch(['run', 'demo', '--interactive'], {
      shell: ON_TERMINAL,
      stdin: '\n\nmeant\n\ny\n',
    }).ended;
    expect(stdout).toMatch(/""".*Leave a empty\?.*""".*Leave b empty\?.*"a": "meant",\s+"b": ""/s);
  });

  test('leaves the pause standing when the input ends', async () => {
    const box = machine();
    box.skill(form);
    expect((await box.launch(['run', 'demo', '--interactive'], { stdin: 'y\n' }).ended).json).toMatchObject({
      paused: 'client_task',
      step: 'fill',
    });
  });

  test('in a review, asks only what is in doubt', async () => {
    const server = await serve();
    await server.publish();
    const attribution = { resolver: 'llm', model: 'm', confidence: { billing: 1, tone: 0.1 } };
    const { run_id } = await server.answer(await server.start(), ANGRY, { attribution });
    const box = machine(server);
    await box.launch(['resume', run_id, '--interactive'], { stdin: 'calm\n' }).ended;
    expect((await box.aip('runs', run_id)).stdout).toMatch(
      /answered by m, reviewed by owner[\s\S]*tone = "calm" \(the model said "angry"/,
    );
  });
});

test('Ctrl-C stops the script, and leaves a step that can be retried', async () => {
  const box = machine();
  box.skill(oneScript('fs.writeFileSync(here("pid"), String(process.pid)); await until("never")'));
  const running = box.launch(['run', 'demo']);
  await eventually(() => expect(box.read('pid')).toBeTruthy());
  running.child.kill('SIGINT');
  expect((await running.ended).json).toMatchObject({ error: 'interrupted', resumable: true });
  expect(isAlive(Number(box.read('pid')))).toBe(false);
});

test('with a server, a bare name is the catalog and ./name the folder', async () => {
  const box = machine(await serve());
  box.skill(triage());
  expect((await box.aip('run', 'demo', '-i', INPUT)).json).toMatchObject({ error: 'server', status: 404 });
  expect((await box.aip('run', './demo', '-i', INPUT)).json.paused).toBe('decision');
});

test('pin, retire, get and cancel', async () => {
  const server = await serve();
  const box = machine(server);
  const [older, newer] = [await server.publish(), await server.publish(triage({ template: 'New' }))];
  await box.aip('pin', 'demo', older.revision);
  expect((await box.aip('list')).stdout).toContain(`${older.revision} (pinned)`);
  expect((await box.aip('publish', box.skill(triage({ template: 'New' })))).stderr).toContain(
    `still resolves to ${older.revision}`,
  );
  await box.aip('pin', 'demo', '--clear');
  await box.aip('retire', newer.id);
  await box.aip('get', 'demo', '--out', 'restored');
  expect(box.read('restored/demo/assets/task.md')).toBe('Answer {message}');
  const { run_id } = await server.start();
  expect((await box.aip('cancel', run_id)).json).toEqual({ run_id, status: 'cancelled' });
});

test('users and tokens', async () => {
  const server = await serve();
  await server.publish();
  const admin = machine(server);
  await admin.aip('user', 'add', 'bot', '--service', '--scopes', 'run,publish');
  const bot = machine({
    url: server.url,
    token: (await admin.aip('token', 'create', 'bot', '--scopes', 'run')).stdout.trim(),
  });
  expect((await bot.aip('run', 'demo', '-i', INPUT)).code).toBe(0);
  expect(await bot.aip('pin', 'demo', '--clear')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('needs the "publish" scope'),
  });
  await admin.aip('token', 'revoke', (await admin.aip('token', 'list', '--json')).json[0].id);
  expect((await bot.aip('list')).stderr).toContain('revoked');
  await admin.aip('user', 'disable', 'bot');
  expect((await admin.aip('user', 'list')).stdout).toMatch(/bot +service +disabled/);
});

test("a run's text cannot send commands to the terminal", async () => {
  const box = machine();
  box.skill(triage({ code: 'console.error(stdin.state.message); process.exit(1)' }));
  const { run_id } = (await box.aip('run', 'demo', '-i', { message: '\u001b]0;title\u0007\u009b2J' })).json;
  const { stderr } = await box.launch(['resume', run_id, '--interactive'], { stdin: 'y\nangry\n' }).ended;
  const shown = stderr + (await box.aip('runs', run_id)).stdout;
  expect(shown).toContain('│ \\u001b]0;title');
  expect(shown).not.toMatch(/[^\P{Cc}\n]/u);
});

describe('server', () => {
  test('--init writes the template once, where the server then reads it', async () => {
    const box = machine();
    const file = (await box.aip('server', '--init')).stdout.trim();
    expect(file).toBe(path.join(box.home, '.config/aip/server.toml'));
    expect(box.read(path.relative(box.cwd, file))).toBe((await box.aip('server', '--example-config')).stdout);
    expect((await box.aip('server', '--init')).code).toBe(1);
    expect((await box.serve('server')).seen.stderr).toContain(`Settings: ${file}`);
  });

  test('a bad setting or a busy port stops it with the cause', async () => {
    const box = machine();
    const { port } = new URL((await serve()).url);
    expect(await box.aip('server', '--port', port)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('another program has that port'),
    });
    box.write({ 'aip-server.toml': '[backend]\nroot = "made"\nknd = "x"' });
    expect((await box.aip('server')).stderr).toContain('aip-server.toml:3: Unknown key "knd"');
    expect(existsSync(path.join(box.cwd, 'made'))).toBe(false);
  });
});
