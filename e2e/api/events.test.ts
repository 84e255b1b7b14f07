import { queryObjects } from 'node:v8';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Listener } from '../../lib/service/runs/listener.ts';
import { eventually } from '../support/machine.ts';
import { ANGRY, CALM } from '../support/procedures.ts';
import { serve } from '../support/server.ts';

async function listen({ url, token }) {
  const stopper = new AbortController();
  onTestFinished(() => stopper.abort());
  const response = await fetch(`${url}/events`, {
    headers: { authorization: `Bearer ${token}` },
    signal: stopper.signal,
  });
  let text = '';
  const ended = (async () => {
    for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) text += chunk;
  })().catch(() => {});
  const of = (event) =>
    [...text.matchAll(new RegExp(`event: ${event}\ndata: (.*)\n`, 'g'))].map(([, data]) => JSON.parse(data));
  return { of, ended, stop: () => stopper.abort() };
}

test("a listener hears of another server's changes, once each, and only of the runs that it may see", async () => {
  const api = await serve();
  await api.publish();
  const runner = await api.user('runner', ['run']);
  const other = await serve({ backend: api.backend });
  const [all, own] = [await listen(other), await listen({ ...runner, url: other.url })];

  const theirs = await api.start();
  await eventually(() =>
    expect(all.of('run')).toMatchObject([{ run_id: theirs.run_id, status: 'paused', version: 1 }]),
  );
  const mine = await runner.answer(await runner.start(), CALM);
  await eventually(() => expect(own.of('run').at(-1)).toMatchObject({ run_id: mine.run_id, step: 'reply' }));
  expect(own.of('run').map(({ run_id }) => run_id)).not.toContain(theirs.run_id);

  await api.must('POST', `/access/tokens/${runner.tokenId}/revoke`);
  await own.ended;
  await eventually(() => expect(all.of('catalog')).toHaveLength(1));
  expect(all.of('run').filter(({ run_id }) => run_id === theirs.run_id)).toHaveLength(1);
  await other.close();
  await all.ended;
});

test('many listeners share one look at the store, which stops with the last of them', async () => {
  const api = await serve();
  await api.publish();
  const looks = vi.spyOn(api.service.store.runs, 'changedSince');
  const listeners = await Promise.all(Array.from({ length: 100 }, () => listen(api)));
  looks.mockClear();
  await api.start();
  await eventually(() => expect(listeners.map(({ of }) => of('run').length)).toEqual(listeners.map(() => 1)));
  expect(looks.mock.calls.length).toBeLessThan(50);
  for (const { stop } of listeners) stop();
  await eventually(() => expect(queryObjects(Listener)).toBe(0));
});

test('a listener that does not read is dropped', async () => {
  const onEnd = vi.fn();
  const listener = new Listener(onEnd);
  const events = Array(500).fill({ event: 'ping', data: '{}' });
  for (let batch = 0; batch < 4; batch++) listener.send(events);
  expect(onEnd).not.toHaveBeenCalled();
  listener.send(events);
  expect(onEnd).toHaveBeenCalled();
  expect(await Array.fromAsync(listener)).toEqual([]);
});

test('a stream that is refused, or ends by itself, leaves nothing behind', async () => {
  const api = await serve();
  const admin = await api.user('admin', ['admin']);
  const live = () => queryObjects(AbortSignal) + queryObjects(AbortController);
  const before = live();
  for (let call = 0; call < 100; call++)
    expect([(await api.call('HEAD', '/events')).status, (await admin.call('GET', '/events')).status]).toEqual([
      200, 403,
    ]);
  await eventually(() => expect(live() - before).toBeLessThan(50));
});

test('runs are filtered by starter, time and what they await, in either order', async () => {
  const api = await serve();
  await api.publish();
  const runner = await api.user('runner', ['run']);
  const ids = [];
  for (const [day, caller, answer] of [
    [1, api],
    [2, runner, CALM],
    [3, api, ANGRY],
  ]) {
    api.setTime(Date.parse(`2030-01-0${day}T00:00:00Z`));
    const started = await caller.start();
    ids.push((answer ? await caller.answer(started, answer) : started).run_id);
  }
  const listed = async (query, caller = api) =>
    (await caller.get(`/runs?${query}`)).map(({ run_id }) => ids.indexOf(run_id));
  expect(await listed('actor=owner')).toEqual([2, 0]);
  expect(await listed('actor=owner', runner)).toEqual([]);
  expect(await listed('actor=nobody')).toEqual([]);
  expect(await listed('since=2030-01-02&until=2030-01-03T01:00:00%2B01:00')).toEqual([1]);
  expect(await listed('awaiting=person&order=oldest')).toEqual([0, 1]);
  expect(await listed('awaiting=person&status=running')).toEqual([]);
  expect(await listed('awaiting=client_task&name=demo')).toEqual([1]);
  const { headers } = await api.call('GET', '/runs?order=oldest&limit=1');
  expect(await listed(/\?(.*)>/.exec(headers.get('link'))[1])).toEqual([1]);
  expect((await api.call('GET', '/runs?since=01/02/2030')).body.error.message).toContain('"since" must be a date');
});
