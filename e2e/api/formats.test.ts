// A fixture holds a store as one format version wrote it, what the API then said of it, its export, and the run file
// of a client. It is never rewritten.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import { gunzipSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { packagePath } from '../../lib/host/package.ts';
import { freshBackend, freshFolder, NEO4J, testGraph } from '../../lib/store/testing/fresh-store.ts';
import { CLAIM, refund, YES } from '../support/approvals.ts';
import { putHome, takeHome } from '../support/home-image.ts';
import { eventually, machine } from '../support/machine.ts';
import { ANGRY, CALM, INPUT, triage } from '../support/procedures.ts';
import { callsTo, kindOf, serve } from '../support/server.ts';
import { IMAGES } from '../support/store-image.ts';

const FIXTURES = packagePath('e2e/formats');
const KIND = NEO4J ? 'neo4j' : 'filesystem';
const { format, take, putBack } = IMAGES[KIND];
const PASSWORD = 'a long password';
const UNSURE = { resolver: 'llm', model: 'm', confidence: { billing: 0.99, tone: 0.1 } };
const KEY = { 'idempotency-key': 'once' };
const QUERIES = ['traffic', 'activity', 'approvals', 'overridden-decisions', 'failing-scripts', 'calibration'];

/** Some of every kind of record. */
async function fill(api) {
  const [agent, gone] = [await api.user('agent', ['run'], 'service'), await api.user('gone', ['run'])];
  await api.must('POST', '/access/users', { name: 'Zoë', scopes: ['review'], password: PASSWORD });
  await api.must('POST', `/access/tokens/${gone.tokenId}/revoke`, {});

  const retired = await api.publish(refund());
  await api.answer(await agent.start({ input: CLAIM }), YES, { comment: 'Seen 請求 😀' });
  const pinned = await api.publish({ ...triage(), 'source/logo.bin': Buffer.from([0, 255, 254]) });
  await api.publish(triage({ template: 'Newer' }));
  await api.must('POST', '/catalog/demo/retire', { revision: retired.revision });
  await api.must('POST', '/catalog/demo/pin', { revision: pinned.revision });

  const review = await agent.answer(await agent.start(), CALM, { attribution: UNSURE });
  const failed = await agent.answer(await agent.answer(review, { tone: 'angry' }), {
    error: 'script_failed',
    stderr: 'No',
  });
  const done = await agent.answer(await agent.answer(await agent.answer(failed), { output: { ticket: 7 } }), {
    reply: 'Yes',
  });
  await agent.must('POST', `/runs/${done.run_id}/fork`, { at: 'reply' });
  await agent.must('POST', `/runs/${(await agent.start()).run_id}/cancel`, { reason: 'Twice' });
  await agent.answer(await agent.start({ delegate: true }), ANGRY);
  await agent.answer(await agent.start(), CALM, { attribution: UNSURE });
  await agent.answer(await agent.answer(await agent.start(), ANGRY), { error: 'timeout' });
  const leased = [await agent.answer(await agent.start(), ANGRY), await agent.answer(await agent.start(), ANGRY)];
  const box = machine({ url: api.url, token: agent.token });
  const { run_id } = (await box.aip('run', 'demo', '-i', INPUT)).json;
  await box.aip('resume', run_id, '-i', ANGRY);
  const paused = (await agent.call('POST', '/runs', { name: 'demo', input: INPUT }, KEY)).body;
  return { token: agent.token, revoked: gone.token, paused, leased, client: { run_id, home: takeHome(box, api.url) } };
}

async function readAll(api, paths) {
  const reads = {};
  for (const path of paths) reads[path] = JSON.parse(JSON.stringify(await api.get(path)));
  return reads;
}

async function record(api) {
  const given = await fill(api);
  const [runs, [{ revisions }]] = [await api.get('/runs'), await api.get('/catalog')];
  const reads = await readAll(api, [
    ...['/runs', '/catalog', '/access/users', '/access/tokens', '/access/log'],
    ...revisions.flatMap(({ revision }) => [`/catalog/demo@${revision}`, `/catalog/demo@${revision}/files`]),
    '/catalog/demo/files/source/logo.bin',
    ...runs.map(({ run_id }) => `/runs/${run_id}/log?encoding=stored`),
    ...QUERIES.map((query) => `/governance/${query}`),
  ]);
  const states = await readAll(
    api,
    runs.map(({ run_id }) => `/runs/${run_id}`),
  );
  for (const [path, { pause: _, ...run }] of Object.entries(states)) reads[path] = run;
  const exported = String(await api.get('/audit/export'));
  return { ...given, reads, exported, at: Date.now(), image: await take(api.backend) };
}

/** Takes a run to its end, from wherever it stands. */
async function finish(api, starter, { run_id }) {
  const answers = {
    triage: CALM,
    escalate: { output: { ticket: 2 } },
    pay: { output: { paid: 1 } },
    reply: { reply: '' },
    tell: { note: '' },
  };
  let reply = await api.get(`/runs/${run_id}/pause`);
  while (!reply.done) {
    if (reply.paused === 'waiting') reply = await starter.must('POST', `/runs/${run_id}/claim`, {});
    else reply = await starter.answer(reply, reply.error ? undefined : answers[reply.step]);
  }
  return reply;
}

test("today's format has a fixture", async () => {
  const api = await serve();
  const file = `${FIXTURES}/${KIND}-${await format(api.backend)}.json.gz`;
  const had = existsSync(file);
  if (!had) writeFileSync(file, gzipSync(JSON.stringify(await record(api))));
  expect(had, `${file} has just been written: commit it`).toBe(true);
});

test('an earlier format is migrated neither by a copy, nor under a server that has it open', async () => {
  const { image, reads } = JSON.parse(gunzipSync(readFileSync(`${FIXTURES}/${KIND}-1.json.gz`)));
  const [backend, target] = [await freshBackend(), freshFolder()];
  await putBack(backend, image);
  const box = machine(undefined, NEO4J && { NEO4J_USERNAME: backend.user, NEO4J_PASSWORD: backend.password });
  const copied = await box.aip('db', 'copy', '--from', backend.uri ?? backend.root, '--to', target.root);
  expect(await format(backend)).toBe(1);
  if (NEO4J) {
    expect(copied.stderr).toContain('Copy it with the release that wrote it');
    await serve({ backend });
    // The node that a server of format 1 reads at every call.
    expect(await testGraph().query("MATCH (store:Store {id: 'aip'}) RETURN store")).toEqual([]);
    return;
  }
  expect(await (await serve({ backend: target })).get('/runs')).toEqual(reads['/runs']);
  const start = ['server', '--root', backend.root];
  const earlierServer = new DatabaseSync(`${backend.root}/aip.sqlite`);
  earlierServer.prepare('SELECT * FROM settings').all();
  expect((await box.aip(...start)).stderr).toContain('another process has it open');
  earlierServer.close();
  expect((await box.serve(...start)).seen.stderr).toContain('Migrated the store from format 1');
});

test.each(readdirSync(FIXTURES).filter((name) => name.startsWith(KIND)))('%s opens whole', async (name) => {
  const { image, reads, exported, at, token, revoked, paused, leased, client } = JSON.parse(
    gunzipSync(readFileSync(`${FIXTURES}/${name}`)),
  );
  const backend = await freshBackend();
  await putBack(backend, image);
  const api = await serve({ backend, time: at });
  expect(await readAll(api, Object.keys(reads))).toMatchObject(reads);
  expect(await api.get('/catalog/search?q=tests')).toMatchObject([{ name: 'demo' }]);

  const agent = callsTo(api.url, token);
  expect(kindOf(await callsTo(api.url, revoked).call('GET', '/runs'))).toBe('401 invalid_token');
  expect(await api.service.sessions.signInWithPassword('zoë', PASSWORD)).toBeTypeOf('string');
  expect((await agent.call('POST', '/runs', { name: 'demo', input: INPUT }, KEY)).body.run_id).toBe(paused.run_id);
  expect(await agent.answer(await agent.answer(paused, CALM), { reply: 'Still here' })).toMatchObject({ done: true });

  // Of two scripts that were running, one reports, and the lease of the other lapses.
  await agent.answer(leased[0], { output: { ticket: 1 } });
  await api.pass(31);
  await eventually(async () => expect((await api.get(`/runs/${leased[1].run_id}`)).pause.error).toBe('lease_lapsed'));

  const box = machine(agent);
  putHome(box, client.home, api.url);
  expect((await box.aip('resume', client.run_id, '-i', { reply: 'By file' })).json.state.reply).toBe('By file');
  expect(await box.aip('audit', 'verify', '--run', client.run_id)).toMatchObject({ code: 0 });

  const finished = reads['/runs'].find(({ status }) => status === 'done');
  await agent.must('POST', `/runs/${finished.run_id}/fork`, { at: 'end' });
  for (const run of await api.get('/runs'))
    if (run.status !== 'cancelled') expect(await finish(api, agent, run)).toMatchObject({ done: true });

  const { client: auditor, cwd, write } = machine(api);
  write({ 'earlier.jsonl': exported });
  const against = `${cwd}/earlier.jsonl`;
  expect(await auditor.audit.verify(against)).toMatchObject({ runs: reads['/runs'].length, faults: [] });
  api.setTime(Date.now());
  const { file } = await auditor.audit.export({ out: `${cwd}/all.jsonl` });
  expect(await auditor.audit.verify(file, { against })).toMatchObject({ runs: reads['/runs'].length + 1, faults: [] });
});
