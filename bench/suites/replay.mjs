// Replay, export and verification of a large history, through the command line, while runs go on.
import { execFile } from 'node:child_process';
import { cpSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { embeddedRow, freshServer } from '../support/backend.mjs';
import { ms, quantile, timed, whole } from '../support/measure.mjs';
import { AIP, node, scratch } from '../support/product.mjs';
import { addRuns, BILLING, startBody } from '../support/workloads.mjs';

/** The example with a higher threshold, so that many runs diverge and many go to their end. */
function candidate() {
  const dir = path.join(scratch(), 'billing-support');
  cpSync(BILLING, dir, { recursive: true });
  const file = path.join(dir, 'SKILL.md');
  writeFileSync(file, readFileSync(file, 'utf8').replace('tone: 0.6', 'tone: 0.7'));
  return dir;
}

/** @param {import('../support/backend.mjs').Options} options */
export default async function* replay(options) {
  const { call, env, peakMemory } = await freshServer(options);
  node(env, AIP, 'publish', BILLING);
  await addRuns(call, options.stored);
  const out = path.join(scratch(), 'all.jsonl');
  const filled = peakMemory();

  /** @param {string[]} args */
  async function whileRunsGoOn(...args) {
    const live = [];
    let [stdout, time] = ['', 0];
    const command = timed(async () => {
      ({ stdout } = await promisify(execFile)(process.execPath, [AIP, ...args], { env, maxBuffer: 2 ** 30 }));
    }).then((taken) => {
      time = taken;
    });
    do live.push(await timed(() => call('/runs', startBody())));
    while (await Promise.race([command.then(() => false), sleep(5, true)]));
    return { stdout, time, p99: quantile(live, 0.99) };
  }

  const replayed = await whileRunsGoOn('replay', candidate(), '--json');
  const { runs, diverged } = JSON.parse(replayed.stdout);
  const work = `Replay of ${whole(runs)} runs, of which ${whole(diverged)} diverge`;
  yield embeddedRow(options, work, replayed.time, 10_000);
  yield embeddedRow(options, 'Live calls meanwhile, p99', replayed.p99, 25);

  const exported = await whileRunsGoOn('audit', 'export', '--out', out);
  yield { work: `Export, ${whole(statSync(out).size / 2 ** 20)} MB`, result: ms(exported.time) };
  yield embeddedRow(options, 'Live calls meanwhile, p99', exported.p99, 25);
  yield {
    work: "The server's peak memory, before and after both",
    result: `${whole(filled)} MB, ${whole(peakMemory())} MB`,
  };

  const verify = () => node(env, '--max-old-space-size=64', AIP, 'audit', 'verify', out);
  yield { work: 'Verification, in a heap of 64 MB', result: ms(await timed(verify)) };
}
