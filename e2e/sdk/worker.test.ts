import { readdirSync } from 'node:fs';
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

function worker(caller = server, options = {}) {
  const [box, stopper, events] = [machine(caller), new AbortController(), []];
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
