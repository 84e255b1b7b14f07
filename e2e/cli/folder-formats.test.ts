// A fixture holds folder runs as one version of the rules wrote them, and their records then. It is never rewritten.
import { existsSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { gunzipSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { LogFile } from '../../lib/client/runs/log-file.ts';
import { loadSkill } from '../../lib/client/skills/folder.ts';
import { RULES } from '../../lib/engine/log/rules.ts';
import { verifyLog } from '../../lib/engine/verify.ts';
import { sha256 } from '../../lib/host/crypto.ts';
import { packagePath } from '../../lib/host/package.ts';
import { putHome, takeHome } from '../support/home-image.ts';
import { machine } from '../support/machine.ts';
import { ANGRY, CALM, INPUT, triage } from '../support/procedures.ts';

const FIXTURES = packagePath('e2e/formats');
const SCRIPT = `mark();
if (fs.existsSync(here('fail'))) process.exit(1);
if (fs.existsSync(here('crash'))) process.kill(process.ppid, 'SIGKILL');
give({ ticket: 7 });`;

/** A run at each place where one can stand. */
async function record() {
  const box = machine();
  box.skill(triage({ code: SCRIPT }));
  const runs = {};
  async function play(name, ...answers) {
    const { run_id } = (await box.aip('run', './demo', '-i', INPUT)).json;
    for (const answer of answers) await box.aip('resume', run_id, '-i', answer);
    runs[name] = await box.client.runRecord(run_id);
  }
  await play('decision');
  await play('task', ANGRY);
  await play('done', CALM, { reply: 'Done' });
  box.write({ crash: '' });
  await play('leased', ANGRY);
  box.write({ fail: '' });
  await play('failed', ANGRY);
  const { 'work/fail': _fail, 'work/crash': _crash, ...home } = takeHome(box);
  return { runs, home };
}

test("today's rules have a fixture", async () => {
  const file = `${FIXTURES}/folder-${RULES}.json.gz`;
  const had = existsSync(file);
  if (!had) writeFileSync(file, gzipSync(JSON.stringify(await record())));
  expect(had, `${file} has just been written: commit it`).toBe(true);
});

test.each(readdirSync(FIXTURES).filter((name) => name.startsWith('folder')))('the runs of %s go on', async (name) => {
  const { runs, home } = JSON.parse(gunzipSync(readFileSync(`${FIXTURES}/${name}`)));
  const box = machine();
  putHome(box, home);
  const { client } = box;
  const logPath = ({ run_id }) => `${box.env.AIP_HOME}/runs/${run_id}.log`;
  for (const run of Object.values(runs)) expect(await client.runRecord(run.run_id)).toEqual(run);

  await client.resume(runs.decision.run_id, CALM);
  utimesSync(logPath(runs.leased), 0, 0);
  await expect(client.look(runs.leased.run_id)).rejects.toMatchObject({ kind: 'lease_lapsed' });
  for (const { run_id } of [runs.leased, runs.failed]) await client.resume(run_id, undefined, { retry: true });
  const fork = await client.fork(runs.done.run_id, { at: 'reply' });

  const { procedure, revision } = loadSkill(`${box.cwd}/demo`);
  for (const run of [runs.decision, runs.task, runs.leased, runs.failed, fork]) {
    expect(await client.resume(run.run_id, { reply: 'Later' })).toMatchObject({
      done: true,
      state: { reply: 'Later' },
    });
    const log = new LogFile(logPath(run)).readNew().flatMap(({ entries }) => entries);
    expect(verifyLog(procedure, { id: run.run_id, name: 'demo', revision }, log, sha256).fault).toBeUndefined();
  }
});
