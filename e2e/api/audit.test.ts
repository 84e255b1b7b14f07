import { generateKeyPairSync } from 'node:crypto';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import * as fc from 'fast-check';
import { beforeEach, expect, test } from 'vitest';
import { CLAIM, refund } from '../support/approvals.ts';
import { playHistory } from '../support/history.ts';
import { machine } from '../support/machine.ts';
import { ANGRY, CALM, INPUT } from '../support/procedures.ts';
import { kindOf, serve } from '../support/server.ts';
import { tamper } from '../support/tamper.ts';

let api;
let box;
let files = 0;
beforeEach(async () => {
  api = await serve();
  box = machine(api);
});

const fresh = () => path.join(box.cwd, `export-${files++}.jsonl`);
const exported = async (options = {}) => (await box.client.audit.export({ out: fresh(), ...options })).file;
const linesOf = (file) => readFileSync(file, 'utf8').trimEnd().split('\n');

async function finishedRun() {
  await api.publish();
  const asked = await box.client.run('demo', INPUT, { workdir: box.cwd });
  await box.client.resume(await box.client.resume(asked, ANGRY), { reply: 'Refunded 10.' });
  return box.client.runRecord(asked);
}

test('an export holds every run, its revision and the administrative log, and verifies with no server', async () => {
  const played = await playHistory(api, 16);
  // Those runs are dated years ahead, so this fork comes last.
  api.setTime(Date.parse('2020-01-01'));
  await api.must('POST', `/runs/${played.at(-1).id}/fork`, { at: 'write' });
  const key = (await box.aip('audit', 'key')).stdout.trim();
  expect(await box.aip('audit', 'export', '--name', 'demo', '--out', 'all.jsonl')).toMatchObject({ code: 0 });
  const file = path.join(box.cwd, 'all.jsonl');
  const lines = linesOf(file).map((line) => JSON.parse(line));
  const ofType = (wanted) => lines.filter(({ type }) => type === wanted);
  expect(
    ofType('run')
      .slice(0, -1)
      .map(({ run_id }) => run_id),
  ).toEqual(played.map(({ id }) => id).reverse());
  expect(ofType('revision')).toHaveLength(2);
  expect(ofType('admin').map(({ type: _, ...entry }) => entry)).toEqual(await api.get('/access/log'));
  expect(statSync(file).mode & 0o777).toBe(0o600);

  await api.close();
  const offline = machine();
  expect(await offline.aip('audit', 'verify', file, '--key', key)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(`VERIFIED: 17 runs, ${ofType('entry').length} entries`),
  });
  expect((await offline.aip('audit', 'verify', file)).stdout).toContain('--key');
  expect(await offline.aip('audit', 'verify', file, '--key', '0'.repeat(64))).toMatchObject({ code: 1 });
});

test('changing, dropping, repeating or moving any line fails, and an entry is named by its run', async () => {
  await playHistory(api, 4);
  const lines = linesOf(await exported());
  const place = fc.noBias(fc.nat(lines.length - 1));
  const edits = {
    change: (at, other) => {
      const column = (other * 7_919) % lines[at].length;
      return lines.with(
        at,
        lines[at].slice(0, column) + (lines[at][column] === '1' ? '2' : '1') + lines[at].slice(column + 1),
      );
    },
    drop: (at) => lines.toSpliced(at, 1),
    repeat: (at) => lines.toSpliced(at, 0, lines[at]),
    move: (at, other) => lines.toSpliced(at, 1).toSpliced(other, 0, lines[at]),
  };
  const file = fresh();
  const verdict = (edited) => {
    writeFileSync(file, `${edited.join('\n')}\n`);
    return box.client.audit.verify(file);
  };
  expect(await verdict(lines)).toMatchObject({ ok: true, runs: 4 });
  await fc.assert(
    fc.property(fc.constantFrom(...Object.keys(edits)), place, place, async (edit, at, other) => {
      fc.pre(edit !== 'move' || at !== other);
      const { ok, faults } = await verdict(edits[edit](at, other));
      expect(ok).toBe(false);
      const line = JSON.parse(lines[at]);
      if (line.type !== 'entry' || edit === 'move') return;
      const { run_id } = JSON.parse(lines.findLast((each, index) => index < at && each.startsWith('{"type":"run"')));
      const entry = JSON.parse(line.header).seq + Number(edit === 'repeat');
      expect(faults).toContainEqual(expect.objectContaining({ run_id, entry }));
    }),
    { seed: 7, numRuns: 120 },
  );
});

test('an edit in the store fails the next export, by run and entry', async () => {
  const run = await finishedRun();
  await tamper(api, run, (payload) => payload.replace('"ticket":7', '"ticket":8'));
  expect(await box.aip('audit', 'verify', await exported())).toMatchObject({
    code: 1,
    stdout: expect.stringContaining(`Run ${run.run_id}, entry 4: Its hash does not follow`),
  });
  expect((await box.client.audit.verifyRun(run.run_id)).faults).toMatchObject([{ entry: 4 }]);
});

test('an edit under a recomputed chain passes alone, and is shown by a head or an export from before', async () => {
  const run = await finishedRun();
  const before = await exported();
  await api.answer(await api.start(), CALM);
  expect(await box.aip('audit', 'verify', '--run', run.run_id)).toMatchObject({ code: 0 });
  expect(await box.client.audit.verify(await exported(), { against: before })).toMatchObject({ ok: true, runs: 2 });

  await tamper(api, run, (payload) => payload.replace('Refunded 10.', 'Refunded 99.'), { rechain: true });
  const after = await exported();
  expect((await box.client.audit.verify(after)).ok).toBe(true);
  const compared = await box.aip('audit', 'verify', after, '--against', before, '--json');
  expect([compared.code, compared.json.faults]).toMatchObject([1, [{ run_id: run.run_id, entry: 5 }]]);
  const witnessed = await box.aip('audit', 'verify', '--run', run.run_id, '--json');
  expect([witnessed.code, witnessed.json.faults]).toMatchObject([1, [{ run_id: run.run_id, entry: 6 }]]);
});

test('a rewrite is still shown once this machine has gone on with the run', async () => {
  await api.publish();
  const { run_id } = await box.client.run('demo', INPUT, { workdir: box.cwd });
  const forged = (payload) => payload.replace('Charged twice', 'Charged once');
  await tamper(api, await box.client.runRecord(run_id), forged, { rechain: true });
  // A server that has the run in memory would go on from the true head.
  await api.close();
  await serve({ backend: api.backend, flags: { port: new URL(api.url).port } });
  expect(await box.aip('resume', run_id, '-i', JSON.stringify(CALM))).toMatchObject({ code: 0 });
  expect((await box.aip('audit', 'verify', '--run', run_id)).stdout).toContain(
    'entry 0: A head that this machine saw earlier',
  );
});

test('a fork verifies alone, and shows a parent that was rewritten', async () => {
  const run = await finishedRun();
  const fork = await api.must('POST', `/runs/${run.run_id}/fork`, { at: 'reply' });
  await tamper(api, run, (payload) => payload.replace('"ticket":7', '"ticket":8'), { rechain: true });
  expect(await box.client.audit.verify(await exported({ runs: [fork.run_id] }))).toMatchObject({ ok: true, runs: 1 });
  expect((await box.client.audit.verify(await exported())).faults).toMatchObject([{ run_id: fork.run_id }]);
});

test.each([
  [
    'drops a requester of its grandparent',
    (parent) => ({ ...parent, requesters: parent.requesters.slice(0, 1) }),
    true,
  ],
  ['has no requesters', ({ requesters: _, ...parent }) => parent, false],
  ['has an empty list of requesters', (parent) => ({ ...parent, requesters: [] }), false],
  ['names another step than it starts at', (parent) => ({ ...parent, step: 'pay' }), false],
  ['names a parent that there is not', (parent) => ({ ...parent, run_id: '0'.repeat(16) }), true],
])('a fork that %s fails, under a recomputed chain', async (_, edit, passesAlone) => {
  await api.publish(refund());
  const planFork = ({ run_id }) => api.must('POST', `/runs/${run_id}/fork`, { at: 'sign-off' });
  const fork = await planFork(await planFork(await (await api.user('requester', ['run'])).start({ input: CLAIM })));
  expect(await box.client.audit.verify(await exported())).toMatchObject({ ok: true, runs: 3 });

  const forged = (start) => JSON.stringify({ ...start, parent: edit(start.parent) });
  await tamper(api, fork, (payload) => forged(JSON.parse(payload)), { rechain: true });
  for (const scope of [{}, { name: 'demo' }])
    expect((await box.client.audit.verify(await exported(scope))).faults).toMatchObject([
      { run_id: fork.run_id, entry: 0 },
    ]);
  expect((await box.client.audit.verify(await exported({ runs: [fork.run_id] }))).ok).toBe(passesAlone);
});

test('a verdict says which runs the export is of, and what it could not hold against anything', async () => {
  const run = await finishedRun();
  const fork = await api.must('POST', `/runs/${run.run_id}/fork`, { at: 'reply' });
  const before = await exported();
  const verdict = async (scope) =>
    (await box.aip('audit', 'verify', await exported(scope), '--against', before)).stdout;
  const [whole, part] = [await verdict(), await verdict({ runs: [fork.run_id] })];
  expect(whole).toMatch(/It is an export of every run.\nCompared with the earlier export: 2 of its 2 runs.\n/);
  expect(whole).not.toContain('parent');
  expect(part).toContain('It is an export of chosen runs only.');
  expect(part).toContain('Compared with the earlier export: 1 of its 2 runs.');
  expect(part).toContain('It lacks the parent of 1 fork');
});

test('an earlier export shows a run that is gone, and a key that the settings name signs on any server', async () => {
  const { privateKey } = generateKeyPairSync('ed25519');
  box.write({ 'key.pem': privateKey.export({ type: 'pkcs8', format: 'pem' }) });
  const env = { AIP_SERVER_AUDIT_KEY_FILE: path.join(box.cwd, 'key.pem') };
  const exportFrom = async (runs) => {
    const server = await serve({ env });
    await server.publish();
    for (let count = 0; count < runs; count++) await server.start();
    return (await machine(server).client.audit.export({ out: fresh() })).file;
  };
  const [before, after] = [await exportFrom(1), await exportFrom(0)];
  const key = Buffer.from(privateKey.export({ format: 'jwk' }).x, 'base64url').toString('hex');
  const { faults } = await box.client.audit.verify(after, { key, against: before });
  expect(faults).toContainEqual(
    expect.objectContaining({ message: 'The earlier export has this run, and it is gone.' }),
  );
});

test("an admin's export fails if the administrative log has a gap, or is empty", async () => {
  await api.publish();
  const lines = linesOf(await exported());
  for (const lost of [/"seq":1\b/, /"type":"admin"/]) {
    const file = fresh();
    writeFileSync(file, `${lines.filter((line) => !lost.test(line)).join('\n')}\n`);
    const { faults } = await box.client.audit.verify(file);
    expect(faults.map(({ message }) => message)).toContain('The administrative log lacks entry 1 where it is due.');
  }
});

test('changes of access are exported only for an admin, and a refusal leaves no file', async () => {
  const { run_id } = await finishedRun();
  const reader = await api.user('auditor', ['read']);
  const { body } = await reader.call('GET', `/audit/export?runs=${run_id}`);
  expect([...body.toString().matchAll(/"action":"(\w+)"/g)].map(([, action]) => action)).toEqual(['publish']);
  expect(kindOf(await reader.call('GET', '/audit/export?name=dmeo'))).toBe('404 not_found');

  const present = readdirSync(box.cwd);
  expect(await box.aip('audit', 'export', run_id, '0'.repeat(16), '--out', 'x.jsonl')).toMatchObject({ code: 1 });
  expect((await box.aip('audit', 'export', '--out', 'marks')).stderr).toContain('exists');
  expect(readdirSync(box.cwd)).toEqual(present);
});
