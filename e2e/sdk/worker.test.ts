import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { end } from '../../lib/format/testing/skills.ts';
import { eventually, machine } from '../support/machine.ts';
import { nodeSkill, nodeStep, oneScript } from '../support/procedures.ts';
import { relay } from '../support/relay.ts';
import { serve } from '../support/server.ts';

let server;
beforeEach(async () => {
  server = await serve();
});

function worker(caller = server, options = {}, box = machine(caller)) {
  const [stopper, events] = [new AbortController(), []];
  const ended = box.client.work({
    signal: stopper.signal,
    workdir: box.cwd,
    onEvent: (event) => events.push(event),
    ...options,
  });
  const stop = () => {
    stopper.abort();
    return ended;
  };
  onTestFinished(stop);
  return { ...box, events, stop };
}

const delegate = () => server.start({ delegate: true, input: {} });
const reaches = ({ run_id }, status) =>
  eventually(async () => expect((await server.get(`/runs/${run_id}`)).status).toBe(status));

test('two workers share the runs, each script runs once, and a run stays with one of them', async () => {
  await server.publish(nodeSkill([nodeStep('one', {}, {}, 'two'), nodeStep('two', {}, {}, 'end'), end()], 'mark()'));
  const workers = [
    worker(server, { concurrency: 2 }),
    worker(await server.user('fleet', ['work'], 'service'), { all: true, concurrency: 2 }),
  ];
  const runs = await Promise.all(Array.from({ length: 8 }, delegate));
  for (const run of runs) await reaches(run, 'done');
  for (const { run_id } of runs) {
    expect(workers.map((each) => each.marks().filter((key) => key.startsWith(run_id)).length).sort()).toEqual([0, 2]);
  }
});

test('a worker leaves alone what its machine cannot run, and goes on to what it can', async () => {
  const files = oneScript('mark()');
  await server.publish({
    ...files,
    'SKILL.md': files['SKILL.md'].replace('name: node', 'name: node\n  tools: [no-such-tool]'),
  });
  const unmet = await delegate();
  await server.publish(files);
  const { events } = worker();
  await reaches(await delegate(), 'done');
  expect(events).toContainEqual({ event: 'skipped', id: `demo@${unmet.revision}`, missing: ['no-such-tool'] });
  expect(await server.logOf(unmet)).toEqual(['start work']);
});

test('a result that could not be delivered is kept, and delivered later', async () => {
  await server.publish(oneScript('mark()'));
  const network = await relay(server);
  network.rule = (url) => (url.endsWith('/result') ? 'lose-request' : undefined);
  const first = worker(network);
  const run = await delegate();
  await eventually(() => expect(first.events.map(({ event }) => event)).toContain('trouble'));
  await first.stop();

  network.rule = () => undefined;
  const stopper = new AbortController();
  const again = first.client.work({ signal: stopper.signal });
  await reaches(run, 'done');
  stopper.abort();
  await again;
  expect([first.marks().length, readdirSync(path.join(first.env.AIP_HOME, 'outbox'))]).toEqual([1, []]);
});

/** A machine whose outbox holds the result of `run`'s one script. */
async function withSavedResult() {
  await server.publish(oneScript('mark()'));
  const network = await relay(server);
  network.rule = (url) => (url.endsWith('/result') ? 'lose-request' : undefined);
  const [box, run] = [worker(network), await delegate()];
  await eventually(() => expect(box.events.map(({ event }) => event)).toContain('trouble'));
  await box.stop();
  network.rule = () => undefined;
  const outbox = path.join(box.env.AIP_HOME, 'outbox');
  const file = path.join(outbox, readdirSync(outbox)[0]);
  return { box, run, network, outbox, file, saved: JSON.parse(readFileSync(file, 'utf8')) };
}

const setAside = ({ events }) => events.filter(({ event }) => event === 'set_aside');

test('what cannot be used in the outbox is named once and left there, and holds up nothing', async () => {
  const { box, run, network, outbox, saved } = await withSavedResult();
  const at = (name) => path.join(outbox, `${name}.json`);
  const texts = {
    empty: '',
    torn: JSON.stringify(saved).slice(0, 100),
    zeroed: '\0'.repeat(100),
    foreign: '{"mine": 1}',
    null: 'null',
    'bad-address': JSON.stringify({ ...saved, server: 'nowhere' }),
    'unknown-run': JSON.stringify({ ...saved, run_id: '0123456789abcdef' }),
    'bad-result': JSON.stringify({ ...saved, run_id: 'fedcba9876543210', pending: { version: 'x' } }),
  };
  for (const [name, text] of Object.entries(texts)) writeFileSync(at(name), text);
  mkdirSync(at('folder'));
  execFileSync('mkfifo', [at('pipe')]);
  // Permissions would not keep root from reading a file.
  symlinkSync(at('unreadable'), at('unreadable'));
  const unusable = [...Object.keys(texts), 'folder', 'pipe', 'unreadable'].map(at).sort();

  const again = worker(network, { concurrency: 1 }, box);
  await reaches(run, 'done');
  for (let round = 0; round < 3; round++) await reaches(await delegate(), 'done');
  await again.stop();
  expect(
    setAside(again)
      .map(({ file }) => file)
      .sort(),
  ).toEqual(unusable);
  expect(again.events.filter(({ event }) => event === 'trouble')).toEqual([]);
  expect(
    readdirSync(outbox)
      .map((name) => path.join(outbox, name))
      .sort(),
  ).toEqual(unusable);
  expect(box.marks()).toHaveLength(4);
});

test('a result that one worker may not deliver is kept for one that may', async () => {
  const { box, run, network, file } = await withSavedResult();
  const { token } = await server.user('other', ['run']);
  const other = worker(network, {}, machine({ url: network.url, token }, { AIP_HOME: box.env.AIP_HOME }));
  await eventually(() => expect(setAside(other)).toMatchObject([{ file }]));
  await other.stop();
  worker(network, {}, box);
  await reaches(run, 'done');
  expect(box.marks()).toHaveLength(1);
});

test('a result is delivered though its server was spelt otherwise, and its working folder cannot be made', async () => {
  const { box, run, network, file, saved } = await withSavedResult();
  const server = saved.server.replace('127.0.0.1', 'localhost');
  writeFileSync(file, JSON.stringify({ ...saved, server, workdir: path.join(box.cwd, 'marks', 'inside') }));
  worker(network, {}, box);
  await reaches(run, 'done');
  expect(box.marks()).toHaveLength(1);
});

test('a worker goes on when its outbox is deleted', async () => {
  await server.publish(oneScript('mark()'));
  const box = worker();
  await eventually(() => expect(box.events).toContainEqual({ event: 'ready' }));
  rmSync(path.join(box.env.AIP_HOME, 'outbox'), { recursive: true });
  for (let round = 0; round < 2; round++) await reaches(await delegate(), 'done');
  expect(box.events.filter(({ event }) => event === 'trouble' || event === 'set_aside')).toEqual([]);
});

test('a worker that is told to stop finishes its script first', async () => {
  await server.publish(oneScript('mark(); await until("go")'));
  const [box, run] = [worker(), await delegate()];
  await eventually(() => expect(box.marks()).toHaveLength(1));
  const stopped = box.stop();
  box.write({ go: '' });
  await stopped;
  expect((await server.get(`/runs/${run.run_id}`)).status).toBe('done');
  expect(await server.get('/workers')).toEqual([]);
});

test('a worker killed in mid-script leaves a run that says so, and can be retried', async () => {
  await server.publish(oneScript('mark(); await until("go")'));
  const box = machine(server);
  const doomed = box.launch(['worker', '--workdir', box.cwd]);
  const run = await delegate();
  await eventually(() => expect(box.marks()).toHaveLength(1));
  doomed.child.kill('SIGKILL');
  await doomed.ended;
  box.write({ go: '' });
  await server.pass(31);
  const failed = await server.get(`/runs/${run.run_id}/pause`);
  expect(failed).toMatchObject({ error: 'lease_lapsed', resumable: true });

  worker(server, { workdir: box.cwd });
  await server.answer(failed, undefined);
  await reaches(run, 'done');
});
