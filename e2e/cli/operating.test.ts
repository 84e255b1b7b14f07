import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { beforeEach, expect, test } from 'vitest';
import which from 'which';
import { damageIn, underLoad } from '../support/load.ts';
import { eventually, machine } from '../support/machine.ts';
import { CALM, INPUT } from '../support/procedures.ts';
import { callsTo, kindOf, OWNER_TOKEN } from '../support/server.ts';

let server;
let api;
beforeEach(async () => {
  server = await machine().serve('server', '--token', OWNER_TOKEN, '--log-level', 'debug');
  api = callsTo(server.url, OWNER_TOKEN);
  await api.publish();
});

async function openSocket() {
  const socket = connect(Number(new URL(server.url).port), '127.0.0.1');
  await once(socket, 'connect');
  return socket.on('error', () => {});
}

test('the log is JSON lines with request ids, and has no token, input or query', async () => {
  const started = await api.call('POST', '/runs', { name: 'demo', input: { message: 'private words' } });
  await callsTo(server.url, 'a-wrong-token').call('GET', '/catalog/search?q=private', undefined, {
    'x-request-id': 'from-proxy',
  });
  await eventually(() => expect(server.seen.stderr).toContain('from-proxy'));
  expect(
    server.seen.stderr
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line))
      .slice(-2),
  ).toMatchObject([
    {
      level: 'debug',
      request_id: started.headers.get('x-request-id'),
      method: 'POST',
      path: '/runs',
      status: 201,
      actor: 'owner',
    },
    { level: 'info', request_id: 'from-proxy', status: 401, kind: 'invalid_token' },
  ]);
  expect(server.seen.stderr).not.toMatch(/private|wrong-token|owner-token/);
});

test('a server restarts with a small young heap, unless that would close a file it was given', async () => {
  const flagsWith = async (shell, ...flags) => {
    const box = machine();
    box.write({ settings: 'AIP_SERVER_TOKEN=from-the-descriptor' });
    const { child, seen } = box.launch(['server', '--port', '0', ...flags], { shell });
    await eventually(() => expect(seen.stderr).toContain('Listening on'));
    return readFileSync(`/proc/${child.pid}/cmdline`, 'utf8');
  };
  expect(await flagsWith('')).toContain('--max-semi-space-size=16');
  expect(await flagsWith('exec 7<settings', '--env-file', '/dev/fd/7')).not.toContain('--max-semi-space-size');
});

test('metrics count calls by route, from the first', async () => {
  const paused = await api.answer(await api.start(), CALM);
  const before = (await api.get('/metrics')).toString();
  expect(before).toContain('aip_call_seconds_count{method="POST",route="/runs/:id/result",status="200"} 1');
  expect(before).toContain('process_resident_memory_bytes');
  await api.answer(paused, { reply: '' });
  expect((await api.get('/metrics')).toString()).toContain('aip_run_commits_total{status="done"} 1');
});

test('SIGTERM finishes the call in flight and ends those that wait, and a silent client cannot hold it', async () => {
  const { run_id } = await api.start();
  const waiting = api.get(`/runs/${run_id}/pause?version=1&wait=25`);
  const [inFlight, silent] = [await openSocket(), await openSocket()];
  const body = JSON.stringify({ name: 'demo', input: INPUT });
  const head = `POST /runs HTTP/1.1\r\nhost: x\r\nauthorization: Bearer ${OWNER_TOKEN}\r\ncontent-length: ${body.length}\r\n\r\n`;
  for (const socket of [inFlight, silent]) socket.write(head + body.slice(0, 5));
  await api.get('/catalog');

  server.child.kill('SIGTERM');
  expect((await waiting).version).toBe(1);
  inFlight.write(body.slice(5));
  expect(await text(inFlight)).toMatch(/^HTTP\/1.1 201/);
  expect((await server.ended).code).toBe(0);
});

test('an upload over the limit is refused by its length, before it is sent', async () => {
  const socket = await openSocket();
  socket.write(
    `POST /catalog HTTP/1.1\r\nhost: x\r\nauthorization: Bearer ${OWNER_TOKEN}\r\ncontent-length: 900000000\r\n\r\n`,
  );
  expect(String(await once(socket, 'data'))).toMatch(/^HTTP\/1.1 413[\s\S]*limit of 64 MiB/);
  socket.destroy();
});

// A limit on the size of its files is a full disk for one process, and can be lifted while it runs.
test.runIf(which.sync('prlimit', { nothrow: true }))(
  'a full disk gives a clear error and loses nothing, and the store recovers',
  async () => {
    const limit = (bytes) => execFileSync('prlimit', ['--pid', String(server.child.pid), `--fsize=${bytes}:`]);
    const load = underLoad(api, 4);
    await eventually(() => expect(load.acknowledged.length).toBeGreaterThan(10));
    limit(1);
    const refused = await api.call('POST', '/runs', { name: 'demo', input: INPUT });
    expect([kindOf(refused), refused.body.error.message]).toEqual([
      '503 unavailable',
      expect.stringContaining('Is its disk full?'),
    ]);
    expect(await api.get('/runs?limit=1')).toHaveLength(1);

    limit('unlimited');
    const before = load.acknowledged.length;
    await eventually(() => expect(load.acknowledged.length).toBeGreaterThan(before + 10));
    await load.stop();
    expect(await damageIn(api, load.acknowledged)).toEqual([]);
  },
);
