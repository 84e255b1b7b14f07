import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { machine } from '../support/machine.ts';
import { ANGRY, CALM, INPUT, oneScript, triage } from '../support/procedures.ts';
import { serve } from '../support/server.ts';

/** What a power cut may leave of a file that was not flushed. */
const DAMAGE = {
  empty: () => '',
  torn: (bytes) => bytes.subarray(0, bytes.length / 2),
  zeroed: (bytes) => Buffer.alloc(bytes.length),
};
const damage = (file, how) => writeFileSync(file, DAMAGE[how](readFileSync(file)));

describe.each(['folder', 'served'])('a %s run', (mode) => {
  async function setUp(files) {
    const server = mode === 'served' ? await serve() : undefined;
    const box = machine(server);
    await server?.publish(files);
    const target = server ? 'demo' : box.skill(files);
    return { ...box, run: (input, options) => box.client.run(target, input, { workdir: box.cwd, ...options }) };
  }

  test.each(Object.keys(DAMAGE))('whose run file is %s is shown again, and only then takes an answer', async (how) => {
    const { client, run } = await setUp(triage());
    const paused = await run(INPUT);
    damage(paused.run_file, how);
    await expect(client.resume(paused.run_id, CALM)).rejects.toThrow('was not used');
    expect(await client.resume(paused)).toEqual(paused);
    expect(await client.resume(paused, CALM)).toMatchObject({ paused: 'client_task', step: 'reply' });
  });

  test('whose run file is damaged shows a failure before it retries the script', async () => {
    const { run, aip, marks } = await setUp(oneScript('mark(); process.exit(1)'));
    const { run_id, run_file } = (await run({}).catch((error) => error)).run;
    damage(run_file, 'empty');
    expect([(await aip('resume', run_id)).json.error, marks().length]).toEqual(['script_failed', 1]);
    expect([(await aip('resume', run_id)).json.error, marks().length]).toEqual(['script_failed', 2]);
  });

  test('whose --run-file is damaged leaves that file alone, and goes on by its id', async () => {
    const { client, run, cwd } = await setUp(triage());
    const paused = await run(INPUT, { runFile: path.join(cwd, 'mine.json') });
    damage(paused.run_file, 'torn');
    await expect(client.resume(paused)).rejects.toMatchObject({ kind: 'invalid_run_file' });
    expect(await client.resume(paused.run_id)).toMatchObject({ paused: 'decision', step: 'triage' });
  });

  test.each(['empty', 'a folder'])('mends a cached file that is %s', async (how) => {
    const { client, run, env } = await setUp(triage());
    const { name, revision } = await client.runRecord(await client.resume(await run(INPUT), CALM));
    const cached = path.join(env.AIP_HOME, 'cache', `${name}@${revision}`);
    for (const file of [`${cached}.json`, path.join(cached, 'scripts/work.mjs')]) {
      rmSync(file);
      if (how === 'empty') writeFileSync(file, '');
      else mkdirSync(file);
      expect(await client.resume(await run(INPUT), ANGRY)).toMatchObject({ step: 'reply' });
      expect(readFileSync(file).length).toBeGreaterThan(0);
    }
  });
});
