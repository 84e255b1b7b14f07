import { chmodSync, existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { NoServer, NotFound } from '../../lib/client/index.ts';
import { end } from '../../lib/format/testing/skills.ts';
import { eventually, machine } from '../support/machine.ts';
import { ANGRY, CALM, INPUT, nodeSkill, nodeStep, triage } from '../support/procedures.ts';
import { relay } from '../support/relay.ts';
import { serve } from '../support/server.ts';

let server;
let network;
let box;
beforeEach(async () => {
  server = await serve();
  await server.publish();
  network = await relay(server);
  box = machine(network);
});

const start = (input = INPUT) => box.client.run('demo', input, { workdir: box.cwd });

test('a lost reply to a start makes no second run', async () => {
  let losses = 1;
  network.rule = () => (losses-- > 0 ? 'lose-reply' : undefined);
  const { run_id } = await start();
  expect((await server.get('/runs')).map((run) => run.run_id)).toEqual([run_id]);
});

test.each(['lose-reply', 'lose-request'])(
  "a script is not run again when its result's call suffers %s",
  async (loss) => {
    await server.publish(nodeSkill([nodeStep('one', {}, {}, 'two'), nodeStep('two', {}, {}, 'end'), end()], 'mark()'));
    network.rule = (url) => (url.endsWith('/result') ? loss : undefined);
    const error = await start({}).catch((thrown) => thrown);
    expect(error.toJSON()).toMatchObject({ error: 'server', kind: 'unreachable', resumable: true });

    network.rule = () => undefined;
    await server.pass(31);
    expect((await box.client.resume(error.run)).done).toBe(true);
    expect(new Set(box.marks()).size).toBe(2);
    expect(box.marks()).toHaveLength(2);
  },
);

test('with every other reply lost, the CLI and a worker each end a run, and run each script once', async () => {
  await server.publish(nodeSkill([nodeStep('one', {}, {}, 'two'), nodeStep('two', {}, {}, 'end'), end()], 'mark()'));
  const calls = new Map();
  network.rule = (url) =>
    calls.set(url, !calls.get(url)).get(url) && !url.endsWith('/poll') ? 'lose-reply' : undefined;
  expect((await box.aip('run', 'demo')).json.done).toBe(true);

  const { run_id } = await server.start({ input: {}, delegate: true });
  box.launch(['worker', '--workdir', box.cwd]);
  await eventually(async () => expect((await server.get(`/runs/${run_id}`)).status).toBe('done'));
  expect([box.marks().length, new Set(box.marks()).size]).toEqual([4, 4]);
});

test('two machines that resume one run at once run its script once', async () => {
  const { run_id } = await server.answer(await server.start(), ANGRY, { claim: false });
  const other = machine(server);
  await Promise.all([box.aip('resume', run_id), other.aip('resume', run_id)]);
  expect([...box.marks(), ...other.marks()]).toHaveLength(1);
});

test('an answer to a pause that someone else has settled is not used on the next', async () => {
  const paused = await start();
  await server.answer({ ...paused, version: 1 }, CALM);
  await expect(box.client.resume(paused, { reply: 'late' })).rejects.toMatchObject({ kind: 'stale_run' });
  expect((await box.client.resume(paused)).step).toBe('reply');
});

test('waiting ends when a reviewer answers, and the script then runs here', async () => {
  const paused = await start();
  const waiting = box.client.resume(paused, undefined, { wait: true });
  const reviewer = machine(await server.user('reviewer', ['review']));
  expect((await reviewer.client.resume(paused.run_id, ANGRY)).paused).toMatch(/waiting|client_task/);
  expect((await waiting).step).toBe('reply');
  expect([box.marks().length, reviewer.marks().length]).toEqual([1, 0]);
});

test('files that do not match the revision hash are neither written nor run', async () => {
  const tamper = (bytes) => Buffer.from(bytes.toString('latin1').replace('ticket: 7', 'ticket: 8'), 'latin1');
  network.rule = (url) => (url.includes('archive=tar') ? tamper : undefined);
  await expect(box.client.get('demo', { out: box.cwd })).rejects.toThrow('do not match its revision');
  await expect(box.client.resume(await start(), ANGRY)).rejects.toThrow('do not match its revision');
  expect([existsSync(path.join(box.cwd, 'demo')), box.marks()]).toEqual([false, []]);
});

test('a cached script that has been changed is fetched again', async () => {
  const { skill_dir } = await box.client.resume(await start(), CALM);
  writeFileSync(path.join(skill_dir, 'scripts/work.mjs'), 'console.log(\'{"ticket": 666}\')');
  const paused = await box.client.resume(await start(), ANGRY);
  expect((await box.client.runRecord(paused)).state.ticket).toBe(7);
});

test('get gives back what was published, run bit and all, and overwrites nothing', async () => {
  const long = `source/${'né '.repeat(60)}.bin`;
  const dir = box.skill({ ...triage(), [long]: Buffer.from([0, 255]) });
  await box.client.publish(dir);
  chmodSync(path.join(dir, 'scripts/work.mjs'), 0o755);
  const { id } = await box.client.publish(dir);

  const out = path.join(box.cwd, 'out');
  expect(await box.client.get('demo', { out })).toEqual({ id, dir: path.join(out, 'demo'), issues: [] });
  expect(statSync(path.join(out, 'demo/scripts/work.mjs')).mode & 0o777).toBe(0o755);
  expect(readFileSync(path.join(out, 'demo', long))).toEqual(Buffer.from([0, 255]));
  await expect(box.client.get('demo', { out })).rejects.toThrow('already exists');
});

test('errors have their classes', async () => {
  await expect(box.client.info('absent')).rejects.toBeInstanceOf(NotFound);
  await expect(box.client.resume('0123456789abcdef')).rejects.toBeInstanceOf(NotFound);
  await expect(machine().client.list()).rejects.toBeInstanceOf(NoServer);
});
