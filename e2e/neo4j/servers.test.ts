import { expect, test } from 'vitest';
import { freshBackend, freshFolder } from '../../lib/store/testing/fresh-store.ts';
import { looping, playHistory } from '../support/history.ts';
import { everythingIn } from '../support/load.ts';
import { machine } from '../support/machine.ts';
import { ANGRY, CALM, triage } from '../support/procedures.ts';
import { callsTo, kindOf, OWNER_TOKEN, serve } from '../support/server.ts';

test('two server processes act as one', async () => {
  const { uri, user, password } = await freshBackend();
  const box = machine(undefined, { NEO4J_URI: uri, NEO4J_USERNAME: user, NEO4J_PASSWORD: password });
  const started = await Promise.all(
    [1, 2].map(() => box.serve('server', '--backend', 'neo4j', '--token', OWNER_TOKEN)),
  );
  const [a, b] = started.map(({ url }) => callsTo(url, OWNER_TOKEN));
  const older = await a.publish();

  const alternate = async (index) => {
    const script = await b.answer(await a.start(), ANGRY);
    return (await b.answer(await a.answer(script, { output: { ticket: index } }), { reply: `reply ${index}` })).state
      .reply;
  };
  const indexes = [...Array(12).keys()];
  expect(await Promise.all(indexes.map(alternate))).toEqual(indexes.map((index) => `reply ${index}`));

  // Many runs at once, so that each server's transactions hold several locks.
  const paused = await Promise.all(indexes.map(() => a.start()));
  const races = await Promise.all(
    paused.map((run) => Promise.all([a, b, a, b].map((server) => server.tryAnswer(run, CALM)))),
  );
  for (const race of races) expect(race.map(kindOf).sort()).toEqual(['200 ok', ...Array(3).fill('409 stale_run')]);
  for (const run of paused) expect(await b.logOf(run)).toHaveLength(3);

  await a.publish(triage({ template: 'Newer' }));
  const runner = await a.user('runner', ['run']);
  const onBoth = [a, b].map(({ url }) => callsTo(url, runner.token));
  for (const each of onBoth) expect((await each.start()).revision).not.toBe(older.revision);
  await b.must('POST', '/catalog/demo/pin', { revision: older.revision });
  for (const each of onBoth) expect((await each.start()).revision).toBe(older.revision);
  await a.must('POST', `/access/tokens/${runner.tokenId}/revoke`);
  for (const each of onBoth) await expect(each.start()).rejects.toThrow('invalid_token');
});

test('a history copied to Neo4j and back shows the same in all three stores, governance included', async () => {
  const first = await serve({ backend: freshFolder() });
  const played = await playHistory(first, 24);
  const runner = await first.user('runner', ['run']);
  await first.must('POST', '/catalog/demo/pin', { revision: played[0].revision });
  await first.must('POST', '/catalog/demo/retire', { revision: (await first.publish(looping('retired'))).revision });
  const startOnce = ({ url }) =>
    callsTo(url, runner.token).call('POST', '/runs', { name: 'demo', input: { text: '' } }, { 'idempotency-key': 'k' });
  const paused = (await startOnce(first)).body;
  const expected = await everythingIn(first);

  const [graph, back] = [await freshBackend(), freshFolder()];
  const box = machine(undefined, { NEO4J_USERNAME: graph.user, NEO4J_PASSWORD: graph.password });
  expect((await box.aip('db', 'copy', '--from', first.backend.root, '--to', graph.uri)).stdout).toMatch(
    /^Copied 3 revision\(s\), 25 run/,
  );
  expect((await box.aip('db', 'copy', '--from', graph.uri, '--to', back.root)).code).toBe(0);

  for (const backend of [graph, back]) {
    const copy = await serve({ backend });
    expect(await everythingIn(copy)).toEqual(expected);
    expect((await startOnce(copy)).body).toEqual(paused);
    expect((await copy.answer(paused, { route: 'never', sure: true })).done).toBe(true);
  }
});
