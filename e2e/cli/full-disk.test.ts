import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { end } from '../../lib/format/testing/skills.ts';
import { eventually, machine } from '../support/machine.ts';
import { nodeSkill, nodeStep } from '../support/procedures.ts';
import { relay } from '../support/relay.ts';
import { callsTo, kindOf, OWNER_TOKEN, serve } from '../support/server.ts';

/** No file can grow past some 8 KiB, which the first script's result does. */
const FULL = { shell: 'ulimit -f 16' };
const TEXT = { text: 'string' };
const skill = (result = {}) =>
  nodeSkill(
    [nodeStep('one', {}, TEXT, 'two'), nodeStep('two', TEXT, {}, 'end'), end(result)],
    'mark(); give(stdin.state.text ? {} : { text: "x".repeat(100_000) })',
  );

async function served(result) {
  const server = await serve();
  await server.publish(skill(result));
  const network = await relay(server);
  return { server, network, box: machine(network) };
}

test("a script's result that cannot be saved still reaches the server", async () => {
  const { box } = await served();
  const { code, json } = await box.launch(['run', 'demo'], FULL).ended;
  expect([code, json.done, box.marks().length]).toEqual([0, true, 2]);
  expect(readdirSync(path.dirname(json.run_file))).toEqual([path.basename(json.run_file)]);
});

test('a run file that cannot be saved is named, and the run goes on once there is room', async () => {
  const { box } = await served(TEXT);
  const { code, json } = await box.launch(['run', 'demo'], FULL).ended;
  expect([code, json.kind, json.resumable]).toEqual([1, 'file_error', true]);
  expect(json.message).toContain(`${json.run_file} cannot be written: file too large.`);
  expect((await box.aip('resume', json.run_id)).json.state.text).toHaveLength(100_000);
  expect(box.marks()).toHaveLength(2);
});

test('a result that neither the disk nor the server takes is said to be at risk', async () => {
  const { box, network } = await served();
  network.rule = (url) => (url.endsWith('/result') ? 'lose-request' : undefined);
  expect((await box.launch(['run', 'demo'], FULL).ended).json).toMatchObject({
    kind: 'unreachable',
    message: expect.stringContaining('step "one" ran, but its result could not be saved'),
  });
});

test('a worker holds such a result until the server takes it', async () => {
  const { server, box, network } = await served();
  network.rule = (url) => (url.endsWith('/result') ? 'lose-request' : undefined);
  const { run_id } = await server.start({ input: {}, delegate: true });
  const { seen } = box.launch(['worker', '--workdir', box.cwd], FULL);
  await eventually(() => expect(seen.stderr).toContain('Trying again'));
  network.rule = () => undefined;
  // Another run ends the worker's long poll.
  await server.start({ input: {}, delegate: true });
  await eventually(async () => expect((await server.get(`/runs/${run_id}`)).status).toBe('done'));
  expect(box.marks().filter((key) => key.startsWith(run_id))).toHaveLength(2);
});

test("a folder run's log that cannot grow is named, and can still be read", async () => {
  const box = machine();
  box.skill(skill());
  const { code, json } = await box.launch(['run', 'demo'], FULL).ended;
  expect([code, json.kind]).toEqual([1, 'file_error']);
  expect(json.message).toMatch(/\.log cannot be written: .* full\. The script of step "one" ran/);
  expect((await box.aip('resume', json.run_id)).json).toMatchObject({ paused: 'waiting', step: 'one' });
  expect(box.marks()).toHaveLength(1);
});

test('a server on a full disk says so in its log and at /healthz, until there is room', async () => {
  const { child, seen } = machine().launch(['server', '--port', '0', '--token', OWNER_TOKEN], {
    shell: 'ulimit -S -f 2000',
  });
  const api = callsTo(await eventually(() => /Listening on ([^"\s]+)/.exec(seen.stderr)[1]), OWNER_TOKEN);
  await api.publish();
  const start = async () =>
    kindOf(await api.call('POST', '/runs', { name: 'demo', input: { message: 'x'.repeat(50_000) } }));
  const health = async () => kindOf(await api.call('GET', '/healthz'));
  expect(await health()).toBe('200 ok');
  await eventually(async () => expect(await start()).toBe('503 unavailable'));
  expect([await start(), await health(), await health()]).toEqual(Array(3).fill('503 unavailable'));
  expect(seen.stderr.match(/"level":"error".*Is its disk full/g)).toHaveLength(1);

  execFileSync('prlimit', ['--pid', String(child.pid), '--fsize=unlimited']);
  expect([await health(), await start()]).toEqual(['200 ok', '201 ok']);
  await eventually(() => expect(seen.stderr).toContain('available again'));
});

test('output that is cut short is a failure', async () => {
  const { code, stderr } = await machine().launch(['schema'], { shell: 'ulimit -f 1; exec >schema.json' }).ended;
  expect([code, stderr]).toEqual([1, 'aip: Standard output cannot be written: file too large.\n']);
});
