import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { decision, end, NOUL } from '../../lib/format/testing/skills.ts';
import { modelServer, TEST_KEY } from '../../lib/models/testing/model-server.ts';
import { noul } from '../../lib/models/testing/scripted-answers.ts';
import { eventually, machine } from '../support/machine.ts';
import { nodeSkill, nodeStep } from '../support/procedures.ts';
import { relay } from '../support/relay.ts';
import { serve } from '../support/server.ts';

const N = { n: 'integer' };
const FILES = nodeSkill(
  [decision('ask', N, { ok: NOUL }, 'work'), nodeStep('work', N, {}, 'end'), end(N)],
  `mark(); if (stdin.state.n === 13 && !fs.existsSync(here('mended'))) process.exit(1);`,
);
const answer = (p) => ({ answers: { ok: noul(p) } });
const linesOf = ({ stdout }) =>
  stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

async function setUp(where, numbers, reply = () => answer(1), files = FILES) {
  const models = await modelServer(({ body }) => reply(body.state.state.n));
  const server = where === 'served' ? await serve() : undefined;
  const box = machine(server, { ...models.env, TYPESAFE_API_KEY: TEST_KEY });
  await server?.publish(files);
  const setRows = (rows) => box.write({ 'rows.csv': `n\n${rows.join('\n')}\n` });
  setRows(numbers);
  const command = ['run', server ? 'demo' : box.skill(files), '--batch', 'rows.csv', '--concurrency', '2'];
  return {
    ...box,
    server,
    setRows,
    requests: models.requests,
    batch: (...flags) => box.launch([...command, ...flags]),
  };
}

describe.each(['folder', 'served'])('a %s batch', (where) => {
  test('gives one result a row, in order, whatever became of each', async () => {
    const last = Promise.withResolvers();
    const { batch, server } = await setUp(where, [1, 2, 2, 'x', 13, 5], async (n) => {
      if (n === 5) last.resolve();
      if (n === 1) await last.promise;
      return answer(n === 5 ? 0.5 : 1);
    });
    const ended = await batch().ended;
    expect(linesOf(ended).map((line) => [line.row, line.error ?? line.paused ?? line.state.n])).toEqual([
      [1, 1],
      [2, 2],
      [3, 2],
      [4, 'invalid_input'],
      [5, 'script_failed'],
      [6, 'review'],
    ]);
    expect(ended).toMatchObject({ code: 1, stderr: expect.stringContaining('6 rows: 3 done, 1 paused, 2 failed') });
    expect(ended.stderr).toMatch(/The first to fail was row 4: .*line 5/);
    if (server) expect(await server.get('/runs?status=paused')).toMatchObject([{ run_id: linesOf(ended)[5].run_id }]);
  });

  test('takes up a row that was mended after its script failed, and repeats no other', async () => {
    const { batch, marks, setRows } = await setUp(where, [1, 13]);
    await batch().ended;
    setRows([1, 14]);
    expect(linesOf(await batch().ended).map(({ state }) => state.n)).toEqual([1, 14]);
    expect(marks()).toHaveLength(3);
  });

  test('repeats no row after its run files and its journal are damaged', async () => {
    const { batch, marks, env } = await setUp(where, [1, 2]);
    const before = linesOf(await batch().ended);
    writeFileSync(before[0].run_file, '');
    writeFileSync(before[1].run_file, '{"run_id":');
    const folder = path.join(env.AIP_HOME, 'batches');
    const journal = path.join(folder, readdirSync(folder)[0]);
    const [, ...rows] = readFileSync(journal, 'utf8').split('\n');
    writeFileSync(journal, ['\0\0\0', '5', ...rows, '{"key":"x"}', '{"key":"y","ru'].join('\n'));
    writeFileSync(`${journal}.lock`, '');
    expect(linesOf(await batch().ended)).toEqual(before);
    expect(linesOf(await batch().ended)).toEqual(before);
    expect(marks()).toHaveLength(2);
  });

  test('goes on after a kill, and repeats no row', async () => {
    let stalled = true;
    const { batch, marks, requests, server } = await setUp(where, [1, 2, 3, 4, 5, 6], (n) =>
      stalled && n > 2 ? { hang: true } : answer(1),
    );
    const first = batch();
    await eventually(() => expect([requests.length, linesOf(first.seen).length]).toEqual([4, 2]));
    expect((await batch().ended).stderr).toContain(`Process ${first.child.pid} is running this batch`);
    first.child.kill('SIGKILL');
    const before = linesOf(await first.ended);

    stalled = false;
    const after = linesOf(await batch().ended);
    expect(after.map(({ state }) => state.n)).toEqual([1, 2, 3, 4, 5, 6]);
    expect(after.slice(0, 2)).toEqual(before);
    expect(marks()).toHaveLength(6);
    if (server) expect(await server.get('/runs')).toHaveLength(6);
  });
});

test('Ctrl-C lets the rows under way finish, and starts no more', async () => {
  const held = Promise.withResolvers();
  const { batch, requests, marks } = await setUp('folder', [1, 2, 3], () => held.promise.then(() => answer(1)));
  const running = batch();
  await eventually(() => expect(requests).toHaveLength(2));
  running.child.kill('SIGINT');
  await eventually(() => expect(running.seen.stderr).toContain('Finishing'));
  held.resolve();
  expect(await running.ended).toMatchObject({ code: 130, stderr: expect.stringContaining('1 were not reached') });
  expect(marks()).toHaveLength(2);
});

test('a reader that goes away stops the batch as Ctrl-C does, and strands no script', async () => {
  const script = `mark(); if (stdin.state.n > 1) await until('go');`;
  const files = nodeSkill([nodeStep('work', N, {}, 'end'), end(N)], script);
  const { batch, marks, write } = await setUp('folder', [1, 2, 3, 4, 5], undefined, files);
  const running = batch();
  running.child.stdout.destroy();
  await eventually(() => expect(running.seen.stderr).toContain('Standard output'));
  write({ go: '' });
  expect((await running.ended).code).toBe(130);
  expect(linesOf(await batch().ended).map(({ state }) => state.n)).toEqual([1, 2, 3, 4, 5]);
  expect(marks()).toHaveLength(5);
});

test('spare rows are made ready, and the model still gets no more calls at once than were allowed', async () => {
  const held = Promise.withResolvers();
  const files = nodeSkill([decision('ask', N, { ok: NOUL }, 'end'), end(N)], '');
  const reply = () => held.promise.then(() => answer(1));
  const { batch, requests, server } = await setUp('served', [1, 2, 3, 4, 5], reply, files);
  const running = batch();
  await eventually(async () => expect([requests.length, (await server.get('/runs')).length]).toEqual([2, 3]));
  expect(await server.get('/runs')).toHaveLength(3);
  expect(requests).toHaveLength(2);
  held.resolve();
  expect(linesOf(await running.ended).map(({ state }) => state.n)).toEqual([1, 2, 3, 4, 5]);
});

test('a mended file runs only what is new, and a failed script only when asked', async () => {
  const { batch, marks, setRows, write } = await setUp('folder', [1, 'x', 13]);
  const marksAfter = async (...flags) => [(await batch(...flags).ended).code, marks().length];
  expect(await marksAfter()).toEqual([1, 2]);
  write({ mended: '' });
  setRows([13, 2, 1]);
  expect(await marksAfter()).toEqual([1, 3]);
  expect(await marksAfter('--retry-failed')).toEqual([0, 4]);

  setRows([1, 7]);
  expect((await batch().ended).stderr).toContain('has changed since it was last run');
  expect(await marksAfter('--fresh')).toEqual([0, 6]);
});

test('a server that cannot say what became of a row is not taken for a changed file', async () => {
  const server = await serve();
  await server.publish(
    nodeSkill([nodeStep('work', N, {}, 'end'), end(N)], 'if (stdin.state.n === 13) process.exit(1)'),
  );
  const network = await relay(server);
  const { client, write, cwd } = machine(network);
  const batch = (rows) =>
    client.batch('demo', path.join(write({ 'rows.csv': `n\n${rows}\n` }), 'rows.csv'), { workdir: cwd });
  await batch('1\n13');
  network.rule = (url) => (url.endsWith('/pause') ? 'lose-request' : undefined);
  await expect(batch('1\n14')).rejects.toMatchObject({ kind: 'unreachable' });
  network.rule = () => undefined;
  expect(await batch('1\n14')).toMatchObject({ done: 2 });
});

test('rows that could not be read for a while keep their runs', async () => {
  const { batch, marks, setRows } = await setUp('folder', [1, 2]);
  const first = linesOf(await batch().ended);
  for (const rows of [['one', 'two'], [], [1, 'two']]) {
    setRows(rows);
    expect((await batch().ended).stderr).toMatch(/\d rows: /);
  }
  setRows([1, 2]);
  expect(linesOf(await batch().ended)).toEqual(first);
  expect(marks()).toHaveLength(2);
});

test('a row whose script a killed batch was running is waited for, and never called paused', async () => {
  const files = nodeSkill([nodeStep('work', N, {}, 'end'), end(N)], `mark(); await until('go');`);
  const { batch, marks, write, server, aip } = await setUp('served', [1], undefined, files);
  const first = batch();
  await eventually(() => expect(marks()).toHaveLength(1));
  first.child.kill('SIGKILL');
  write({ go: '' });
  await first.ended;
  const second = batch();
  await eventually(() => expect(second.seen.stderr).toContain('Waiting for scripts'));
  // Quicker than the lease's lapse, and it ends the wait in the same way.
  await aip('cancel', (await server.get('/runs'))[0].run_id);
  expect(linesOf(await second.ended)).toMatchObject([{ error: 'cancelled' }]);
  expect(marks()).toHaveLength(1);
});

test.each([['--fresh'], ['--batch', 'rows.csv', '--input', '{}'], ['--agent', 'haiku']])(
  '%s … is a usage error',
  async (...flags) => {
    expect((await machine().aip('run', './demo', ...flags)).code).toBe(2);
  },
);
