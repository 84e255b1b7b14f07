import { rmSync } from 'node:fs';
import { beforeEach, expect, test } from 'vitest';
import { eventually, isAlive, machine } from '../support/machine.ts';
import { oneScript } from '../support/procedures.ts';
import { relay } from '../support/relay.ts';
import { serve } from '../support/server.ts';

const FILES = oneScript('mark(); fs.writeFileSync(here("pid"), String(process.pid)); await until("go")');
const STOPPED = 'scripts/work.mjs was stopped part way, because its lease could not be renewed: ';

let server;
beforeEach(async () => {
  server = await serve();
  await server.publish(FILES);
});

const scriptPid = (box) => eventually(() => Number(/\d+/.exec(box.read('pid'))[0]));

/** Starts a run, and returns once its script is running. `ended` gives the outcome or the error. */
async function running(box, target = 'demo') {
  const started = Promise.withResolvers();
  const ended = box.client.run(target, {}, { workdir: box.cwd, onStart: started.resolve }).catch((error) => error);
  return { ended, handle: await started.promise, pid: await scriptPid(box) };
}

test.each([
  ['its token is revoked', 'invalid_token', ({ tokenId }) => [`/access/tokens/${tokenId}/revoke`]],
  ['its user is disabled', 'invalid_token', () => ['/access/users/runner/disable']],
  ['its right to run is taken away', 'forbidden', () => ['/access/users/runner', { scopes: ['read'] }]],
])('a runner stops its script, and says why, when %s', async (_, kind, change) => {
  const runner = await server.user('runner', ['run']);
  const { ended, pid } = await running(machine(runner));
  await server.must('POST', ...change(runner));
  expect(await ended).toMatchObject({ name: 'ServerError', kind, message: expect.stringContaining(STOPPED) });
  expect(isAlive(pid)).toBe(false);
});

test('once the right is back, resuming puts the reason on the record, and runs nothing', async () => {
  const box = machine(await server.user('runner', ['run']));
  const { ended } = await running(box);
  await server.must('POST', '/access/users/runner', { scopes: ['read'] });
  const { run } = await ended;
  await server.must('POST', '/access/users/runner', { scopes: ['run'] });
  await expect(box.client.resume(run)).rejects.toMatchObject({
    kind: 'interrupted',
    message: expect.stringContaining(STOPPED),
  });
  expect(box.marks()).toHaveLength(1);
});

test('a runner stops its script when the server no longer has the run', async () => {
  const target = { ...server };
  const { ended, pid } = await running(machine(await relay(target)));
  target.url = (await serve()).url;
  expect(await ended).toMatchObject({ kind: 'not_found', message: expect.stringContaining(STOPPED) });
  expect(isAlive(pid)).toBe(false);
});

test("a folder run's script is stopped when its log is deleted", async () => {
  const box = machine();
  const { ended, handle, pid } = await running(box, box.skill(FILES));
  rmSync(handle.log_file);
  expect(await ended).toMatchObject({ kind: 'not_found', message: expect.stringContaining(STOPPED) });
  expect(isAlive(pid)).toBe(false);
});

test('a script goes on while the server is out of reach, or a proxy answers in its place', async () => {
  const network = await relay(server);
  const faults = ['lose-request', () => Buffer.from('<html>Back soon</html>')];
  let renewals = 0;
  network.rule = (url) => (url.endsWith('/renew') ? faults[renewals++] : undefined);
  const box = machine(network);
  const { ended } = await running(box);
  await eventually(() => expect(renewals).toBeGreaterThan(faults.length));
  box.write({ go: '' });
  expect(await ended).toMatchObject({ done: true });
});

test('a worker whose token is revoked stops its script, says why, and ends', async () => {
  const caller = await server.user('fleet', ['work'], 'service');
  const box = machine(caller);
  const { ended, seen } = box.launch(['worker', '--all', '--workdir', box.cwd]);
  await server.start({ input: {}, delegate: true });
  const pid = await scriptPid(box);
  await server.must('POST', `/access/tokens/${caller.tokenId}/revoke`);
  await eventually(() => expect(seen.stderr).toContain(STOPPED));
  expect(isAlive(pid)).toBe(false);
  expect((await ended).code).toBe(1);
});
