import { truncateSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { LIMITS } from '../../lib/format/limits.ts';
import { decision, end, NOUL, router, task } from '../../lib/format/testing/skills.ts';
import { machine } from '../support/machine.ts';
import { nodeSkill, oneScript } from '../support/procedures.ts';
import { relay } from '../support/relay.ts';
import { callsTo, OWNER_TOKEN, serve, upload } from '../support/server.ts';

// Every process here dies at a 384 MiB heap, or at 30 s of its own CPU time, which a busy machine does not stretch.
const HEAP = { NODE_OPTIONS: '--max-old-space-size=384' };
const CPU = { shell: 'ulimit -t 30' };

async function cappedServer() {
  const { seen } = machine(undefined, HEAP).launch(['server', '--port', '0', '--token', OWNER_TOKEN], CPU);
  await expect.poll(() => seen.stderr, { timeout: 30_000 }).toContain('Listening on');
  return callsTo(/Listening on ([^"\s]+)/.exec(seen.stderr)[1], OWNER_TOKEN);
}

const aip = (box, ...args) => box.launch(args, CPU).ended;
const naming = (limit) => expect.stringMatching(new RegExp(`limit of ${limit}`));

const ANY = { value: 'list[*]' };
const echo = (template = '') =>
  nodeSkill([task('fill', ANY, { more: 'list[*]' }, 'end'), end()], '', { 'assets/task.md': template });

function withYaml(yaml) {
  const files = echo();
  return { ...files, 'SKILL.md': files['SKILL.md'].replace('steps:\n', () => `${yaml}\n`) };
}

const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));
const bomb = (wrap) =>
  `a0: &a0 {x: y}\n${times(40, (n) => `a${n + 1}: &a${n + 1} ${wrap(`[${`*a${n},`.repeat(9)}]`)}\n`).join('')}steps:`;

test('a skill past a limit is refused by name, as a folder and as an upload', async () => {
  const server = await cappedServer();
  for (const [limit, files] of [
    ['2,000', withYaml(`steps:\n${'  - x\n'.repeat(LIMITS.steps)}`)],
    ['5,000 files', { ...echo(), ...Object.fromEntries(times(LIMITS.skillFiles, (n) => [`source/${n}`, ''])) }],
    ['1,000,000 tokens', withYaml(bomb((list) => list))],
    ['1,000,000 tokens', withYaml(bomb((list) => `{<<: ${list}}`))],
    ['1,000,000 tokens', withYaml(`x: [${'a,'.repeat(1_900_000)}]\nsteps:`)],
    ['16 MiB', withYaml(`x: &x ${'a'.repeat(1_000_000)}\ny: [${'*x,'.repeat(100_000)}]\nsteps:`)],
    ['100 levels', withYaml(`x: ${'['.repeat(3_000_000)}`)],
    ['100 levels', withYaml(`x:\n ${'- '.repeat(1_000_000)}`)],
    ['4 MiB', withYaml('\n'.repeat(LIMITS.skillMdBytes))],
    ['1 MiB', echo('{a}'.repeat(LIMITS.templateBytes))],
  ]) {
    const box = machine(undefined, HEAP);
    box.skill(files);
    expect((await aip(box, 'run', 'demo')).json).toMatchObject({ error: 'invalid_skill', message: naming(limit) });
    const { status, body } = await server.call('POST', '/catalog', upload(files));
    expect([[413, 422].includes(status), JSON.stringify(body)]).toEqual([true, naming(limit)]);
  }
  expect(await server.get('/catalog')).toEqual([]);
}, 180_000);

test('a skill over 64 MiB is refused before it is read', async () => {
  const server = await cappedServer();
  const box = machine(server, HEAP);
  truncateSync(path.join(box.skill(echo()), 'source/notes.md'), 1024 * LIMITS.valueBytes);
  for (const command of ['validate', 'publish'])
    expect(await aip(box, command, './demo')).toMatchObject({ code: 1, stderr: naming('64 MiB') });
  const large = upload({ ...echo(), 'source/large': Buffer.alloc(LIMITS.skillBytes) });
  expect(JSON.stringify((await server.call('POST', '/catalog', large)).body)).toEqual(naming('64 MiB'));
  // Small enough for an upload, and gigabytes once parsed.
  expect((await server.call('POST', '/catalog', `{"files":[${'{},'.repeat(20_000_000)}{}]}`)).status).toBe(413);
});

const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);
const VALUES = [
  ['16 MiB', `["${'x'.repeat(LIMITS.valueBytes)}"]`],
  ['16 MiB', `[${'{},'.repeat(LIMITS.valueBytes)}{}]`],
  ['100 levels', nested(LIMITS.jsonDepth)],
  ['100 levels', nested(8_000_000)],
];

test('an input or an answer past a limit is refused over HTTP, and the pause stands', async () => {
  const server = await cappedServer();
  await server.publish(echo());
  const paused = await server.start({ input: { value: [] } });
  for (const [limit, value] of VALUES) {
    for (const [url, body] of [
      ['/runs', `{"name": "demo", "input": {"value": ${value}}}`],
      [`/runs/${paused.run_id}/result`, `{"version": ${paused.version}, "answer": {"more": ${value}}}`],
    ]) {
      expect(await server.call('POST', url, body)).toMatchObject({
        status: 413,
        body: { error: { kind: 'limit_exceeded', message: naming(limit) } },
      });
    }
  }
  expect((await server.answer(paused, { more: JSON.parse(nested(LIMITS.jsonDepth - 1)) })).done).toBe(true);
});

describe.each(['folder', 'served'])('in a %s run', (mode) => {
  async function setUp(files) {
    const server = mode === 'served' ? await cappedServer() : undefined;
    const box = machine(server, HEAP);
    await (server ? server.publish(files) : box.skill(files));
    return box;
  }

  test('an input or an answer past a limit is refused, and the pause stands', async () => {
    const box = await setUp(echo());
    const { run_id } = (await aip(box, 'run', 'demo', '-i', '{"value": []}')).json;
    for (const [limit, value] of VALUES) {
      box.write({ 'input.json': `{"value": ${value}}`, 'answer.json': `{"more": ${value}}` });
      const refusal = { error: 'limit_exceeded', message: naming(limit) };
      expect((await aip(box, 'run', 'demo', '-i', 'input.json')).json).toMatchObject(refusal);
      expect((await aip(box, 'resume', run_id, '-i', 'answer.json')).json).toMatchObject(refusal);
    }
    expect((await aip(box, 'run', 'demo', '-i', '/dev/zero')).json.message).toEqual(naming('16 MiB'));
    expect((await aip(box, 'resume', run_id, '-i', '{"more": []}')).json.done).toBe(true);
  });

  test.each([
    ['16 MiB', 'for (;;) await new Promise((go) => process.stdout.write("x".repeat(1e6), go))'],
    ['16 MiB', `give({ value: ["x".repeat(${LIMITS.valueBytes})] })`],
    ['100 levels', 'console.log(\'{"value":\' + "[".repeat(8e6) + "]".repeat(8e6) + "}")'],
  ])("a script's output past %s fails its step", async (limit, code) => {
    const { json } = await aip(await setUp(oneScript(code, ANY)), 'run', 'demo');
    expect(json).toMatchObject({ error: 'invalid_output', message: naming(limit), resumable: true });
  });

  test('half a gigabyte of stderr leaves its last 64 KiB', async () => {
    const code =
      'for (let n = 0; n < 512; n++) await new Promise((go) => process.stderr.write("x".repeat(1e6), go)); process.exitCode = 1';
    expect((await aip(await setUp(oneScript(code)), 'run', 'demo')).json.stderr).toHaveLength(LIMITS.stderrBytes);
  });

  test('an endless loop of routers ends at 10,000 entries', async () => {
    const steps = [
      decision('ask', {}, { again: NOUL }, 'spin'),
      router('spin', 'again', { true: 'spin', false: 'end' }),
      end(),
    ];
    const box = await setUp(nodeSkill(steps, ''));
    const { run_id } = (await aip(box, 'run', 'demo')).json;
    expect((await aip(box, 'resume', run_id, '-i', '{"again": true}')).json).toMatchObject({
      error: 'limit_exceeded',
      message: naming('10,000'),
      resumable: false,
    });
  });

  test('a template that multiplies its input stops filling at the limit, and says so', async () => {
    const box = await setUp(echo('{value:.1}'.repeat(100_000)));
    box.write({ 'input.json': JSON.stringify({ value: ['x'.repeat(8_000_000)] }) });
    expect((await aip(box, 'run', 'demo', '-i', 'input.json')).json.warnings).toEqual([naming('64 MiB')]);
  });
});

test('an archive that is too large, cut short or no archive is refused, and nothing is written', async () => {
  const server = await serve();
  await server.publish(echo());
  const network = await relay(server);
  const box = machine(network, HEAP);
  for (const [rewrite, says] of [
    [(bytes) => Buffer.concat([bytes, Buffer.alloc(2 * LIMITS.skillBytes)]), 'limit of 64 MiB'],
    [(bytes) => bytes.subarray(0, 700), 'do not match'],
    [(bytes) => Buffer.alloc(bytes.length, 'x'), 'do not match'],
    [(bytes) => Buffer.from(bytes.toString('latin1').replace('"files"', '"filez"'), 'latin1'), 'do not match'],
  ]) {
    network.rule = () => rewrite;
    const { code, stderr } = await aip(box, 'get', 'demo');
    expect([code, stderr]).toEqual([1, expect.stringContaining(says)]);
    expect(box.read('demo/SKILL.md')).toBeUndefined();
  }
});
