import { appendFileSync, readFileSync, utimesSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { InvalidInput, RunError } from '../../lib/client/index.ts';
import { end, script, skillOf, task } from '../../lib/format/testing/skills.ts';
import { eventually, isAlive, machine } from '../support/machine.ts';
import { ANGRY, CALM, INPUT, nodeSkill, nodeStep, oneScript, triage } from '../support/procedures.ts';
import { serve } from '../support/server.ts';

const failureOf = (promise) =>
  promise.then(
    (outcome) => Promise.reject(new Error(`It gave ${JSON.stringify(outcome)}`)),
    (error) => error,
  );

describe.each(['folder', 'served'])('a %s run', (mode) => {
  async function setUp(files, variables = {}) {
    const server = mode === 'served' ? await serve() : undefined;
    const box = machine(server, variables);
    const install = async (tree) => {
      const dir = box.skill(tree);
      return server ? (await box.client.publish(dir)).name : dir;
    };
    const target = await install(files);
    return {
      ...box,
      server,
      install,
      run: (input = {}, options = {}) => box.client.run(target, input, { workdir: box.cwd, ...options }),
    };
  }

  test('a caller who changes what it was shown changes nothing of the run', async () => {
    const reads = { order: 'object' };
    const steps = [task('a', reads, { a: 'string' }, 'b'), task('b', reads, { b: 'string' }, 'end'), end(reads)];
    const box = await setUp(skillOf(steps, { 'source/a': '' }));
    const onPause = ({ state, step }) => {
      state.order.total = 0;
      return { [step]: '' };
    };
    const paused = await box.run({ order: { total: 5 } });
    (await box.client.runRecord(paused)).state.order.total = 1;
    expect((await box.client.resume(paused, undefined, { onPause })).state).toEqual({ order: { total: 5 } });
  });

  test('a client that has a run open sees what another process does to it', async () => {
    const box = await setUp(triage());
    const paused = await box.client.resume(await box.run(INPUT));
    await box.aip('resume', paused.run_id, '--input', CALM);
    expect(await box.client.resume(paused)).toMatchObject({ paused: 'client_task', step: 'reply' });
  });

  test('asks at pauses, runs scripts, and tells of each step', async () => {
    const box = await setUp(triage());
    const [steps, pauses] = [[], []];
    const onPause = (pause) =>
      [ANGRY, { reply: readFileSync(pause.references?.[0].path ?? '/dev/null', 'utf8') }][
        pauses.push(pause.paused) - 1
      ];
    const done = await box.run(INPUT, { onPause, onStep: ({ step }) => steps.push(step) });
    expect(done).toEqual({
      done: true,
      state: { billing: true, reply: 'Be kind.' },
      run_id: done.run_id,
      run_file: done.run_file,
    });
    expect([pauses, steps]).toEqual([
      ['decision', 'client_task'],
      ['triage', 'by-tone', 'escalate', 'reply'],
    ]);
    expect(await box.client.resume(done)).toEqual(done);
  });

  test('a bad input or answer is refused by name, and the pause stands', async () => {
    const box = await setUp(triage());
    expect((await failureOf(box.run({ message: 1 }))).toJSON()).toMatchObject({
      error: 'invalid_input',
      run_id: null,
      resumable: false,
    });
    const paused = await box.run(INPUT);
    const error = await failureOf(box.client.resume(paused, { billing: 'yes' }));
    expect(error).toBeInstanceOf(InvalidInput);
    expect(error.toJSON()).toMatchObject({
      step: 'triage',
      missing: ['tone'],
      invalid: ['billing'],
      run_id: paused.run_id,
      resumable: true,
    });
    expect(await box.client.resume(paused)).toEqual(paused);
  });

  test('keeps its graph, template and script when the skill changes under it', async () => {
    const box = await setUp(triage());
    const paused = await box.run(INPUT);
    await box.install(triage({ code: 'give({ ticket: 99 })', template: 'Changed' }));
    expect((await box.client.resume(paused, ANGRY)).task).toBe('Answer Charged twice');
    expect((await box.client.runRecord(paused)).state.ticket).toBe(7);
  });

  test("gives a script its step's inputs, its ids, and none of our credentials", async () => {
    const code = 'give({ seen: { stdin, cwd: process.cwd(), env: process.env } })';
    const steps = [
      nodeStep('work', { a: 'integer' }, { seen: 'object' }, 'end', { assets: ['assets/rates.v2.json'] }),
      end({ seen: 'object' }),
    ];
    const box = await setUp(nodeSkill(steps, code, { 'assets/rates.v2.json': '\uFEFF{}\r\n' }), {
      TYPESAFE_API_KEY: 'model-key',
      OTHER_KEY: 'kept',
    });
    const { state, run_id } = await box.run({ a: 0 });
    expect(state.seen.stdin).toEqual({
      state: { a: 0 },
      currentState: { a: 0 },
      assets: { 'rates.v2': '{}\n' },
      expects: { step: 'end', kind: 'end', inputs: { seen: 'object' } },
    });
    expect(path.basename(state.seen.cwd)).toBe('scripts');
    expect(state.seen.env).toMatchObject({ AIP_RUN_ID: run_id, AIP_WORKDIR: box.cwd, OTHER_KEY: 'kept' });
    expect(['AIP_TOKEN', 'TYPESAFE_API_KEY'].filter((name) => name in state.seen.env)).toEqual([]);
  });

  test('passes emoji and CJK through a Python script under LANG=C', async () => {
    const code =
      'import json, sys\ntext = json.load(sys.stdin)["state"]["text"]\nprint(json.dumps({"echo": text, "length": len(text)}, ensure_ascii=False))';
    const outputs = { echo: 'string', length: 'integer' };
    const files = skillOf([script('work', { text: 'string' }, outputs, 'end'), end(outputs)], {
      'scripts/work.py': code,
      'source/a': '',
    });
    const box = await setUp(files, { LANG: 'C', LC_ALL: 'C', PYTHONCOERCECLOCALE: '0', PYTHONUTF8: '0' });
    expect((await box.run({ text: '😀請求é' })).state).toEqual({ echo: '😀請求é', length: 4 });
  });

  test.each([
    [
      'console.error("boom"); process.exit(3)',
      { error: 'script_failed', exit_code: 3, stderr: 'boom\n', script: 'scripts/work.mjs' },
    ],
    [
      'console.log("working"); give({ n: 1 })',
      { error: 'script_failed', exit_code: 0, message: expect.stringContaining('It printed "working') },
    ],
    ['give({ n: "1", m: 1 })', { error: 'invalid_output', missing: [], invalid: ['n', 'm'] }],
    ['', { error: 'invalid_output', missing: ['n'] }],
    ['process.kill(process.pid, "SIGKILL")', { exit_code: 137, message: 'scripts/work.mjs was ended by SIGKILL.' }],
    ['console.log(\'{"n": NaN}\')', { exit_code: 0, message: expect.stringContaining('printed NaN, which JSON') }],
    ['console.log(\'{"NaN": [-Infinity]}\')', { message: expect.stringContaining('printed Infinity, which JSON') }],
    [
      'console.log(\'{"n": 9007199254740993}\')',
      { error: 'invalid_output', message: expect.stringContaining('past 2^53 at "n"') },
    ],
    [
      'for (;;) await new Promise((go) => process.stdout.write("x".repeat(1e6), go))',
      { error: 'invalid_output', message: expect.stringContaining('16 MiB') },
    ],
  ])('fails resumably on the script %j', async (code, expected) => {
    const error = await failureOf((await setUp(oneScript(code, { n: 'integer' }))).run());
    expect(error).toBeInstanceOf(RunError);
    expect(error.toJSON()).toMatchObject({ step: 'work', resumable: true, ...expected });
  });

  test('names all that the machine lacks, before any script runs', async () => {
    const files = oneScript('mark()');
    const needs = 'name: node\n    version: "999"\n  tools: [no-such-tool]\n  packages: [no-such-package>=1]';
    const box = await setUp({ ...files, 'SKILL.md': files['SKILL.md'].replace('name: node', needs) });
    expect((await failureOf(box.run())).toJSON()).toMatchObject({
      error: 'requires_unmet',
      missing: [`node>=999 (found ${process.versions.node})`, 'no-such-package>=1', 'no-such-tool'],
    });
    expect(box.marks()).toEqual([]);
  });

  test('a retry runs the script again under the same step key', async () => {
    const box = await setUp(oneScript('mark(); if (!fs.existsSync(here("mended"))) process.exit(1)'));
    const { run } = await failureOf(box.run());
    box.write({ mended: '' });
    expect((await box.client.resume(run)).done).toBe(true);
    expect(box.marks()).toEqual([box.marks()[0], box.marks()[0]]);
  });

  test("a timeout ends the script's children too, even those that left its group", async () => {
    const code = `
      const idle = ['-e', 'setInterval(() => {}, 1000)'];
      const pids = [false, true].map((detached) => spawn(process.execPath, idle, { detached, stdio: 'inherit' }).pid);
      fs.writeFileSync(here('pids'), JSON.stringify([process.pid, ...pids]));`;
    const box = await setUp(oneScript(code, {}, { timeout: 3 }));
    expect((await failureOf(box.run())).toJSON()).toMatchObject({ error: 'timeout', seconds: 3, resumable: true });
    await eventually(() => expect(JSON.parse(box.read('pids')).map(isAlive)).toEqual([false, false, false]));
  });

  test('a secret that a failing script prints is in no reply, record or file', async () => {
    const secret = 'sk-"very/secret"-0123456789';
    const code = `
      const secret = process.env.PAY_API_KEY;
      fs.writeSync(2, secret.repeat(2000)); console.error((secret + '.').repeat(2000), JSON.stringify({ secret }), 'last words');
      console.log('x'.repeat(190) + secret);`;
    const box = await setUp(oneScript(code), { PAY_API_KEY: secret });
    const failure = (await failureOf(box.run())).toJSON();
    expect(failure.stderr).toMatch(/\*\*\*.*last words/);
    const log = box.server
      ? await box.server.get(`/runs/${failure.run_id}/log`)
      : readFileSync(failure.run_file.replace(/json$/, 'log'), 'utf8');
    expect(JSON.stringify([failure, log, readFileSync(failure.run_file, 'utf8')])).not.toMatch(/very|3456789|sk-/);
  });

  test('keeps the last 64 KiB of stderr', async () => {
    const box = await setUp(oneScript('console.error("é".repeat(200_000) + "end"); process.exitCode = 1'));
    const { stderr } = (await failureOf(box.run())).toJSON();
    expect(stderr).toBe(`${'é'.repeat(32_766)}end\n`);
  });

  test('a second client waits for a running script, and does not run it again', async () => {
    const box = await setUp(triage({ code: 'mark(); await until("go"); give({ ticket: 1 })' }));
    const paused = await box.run(INPUT);
    const first = box.client.resume(paused, ANGRY);
    await eventually(() => expect(box.marks()).toHaveLength(1));
    expect((await box.client.resume(paused)).paused).toBe('waiting');
    expect((await failureOf(box.client.resume(paused, { output: { ticket: 2 } }))).message).toContain(
      'takes no answer',
    );
    const second = box.client.resume(paused, undefined, { wait: true });
    box.write({ go: '' });
    expect(await second).toEqual(await first);
    expect(box.marks()).toHaveLength(1);
  });

  test('cancelling stops a running script', async () => {
    const box = await setUp(
      triage({ code: 'fs.writeFileSync(here("pid"), String(process.pid)); await until("never")' }),
    );
    const paused = await box.run(INPUT);
    const running = failureOf(box.client.resume(paused, ANGRY));
    await eventually(() => expect(box.read('pid')).toBeTruthy());
    await box.client.cancel(paused, 'enough');
    expect((await running).toJSON()).toMatchObject({ error: 'cancelled', resumable: false });
    expect(isAlive(Number(box.read('pid')))).toBe(false);
  });

  test('after its client is killed in mid-script, it says so before anything is run again', async () => {
    const box = await setUp(triage({ code: 'mark(); await until("go"); give({ ticket: 1 })' }));
    const paused = await box.run(INPUT);
    const doomed = box.launch(['resume', paused.run_id, '-i', JSON.stringify(ANGRY)]);
    await eventually(() => expect(box.marks()).toHaveLength(1));
    doomed.child.kill('SIGKILL');
    await doomed.ended;
    box.write({ go: '' });
    if (box.server) await box.server.pass(31);
    else utimesSync(paused.run_file.replace(/json$/, 'log'), 0, 0);

    expect((await failureOf(box.client.resume(paused))).toJSON()).toMatchObject({
      error: 'lease_lapsed',
      resumable: true,
    });
    expect(box.marks()).toHaveLength(1);
    expect((await box.client.resume(paused)).step).toBe('reply');
  });

  test('of several processes that answer at once, one does, and the script runs once', async () => {
    const box = await setUp(triage());
    const { run_id } = await box.run(INPUT);
    const results = await Promise.all([1, 2, 3, 4].map(() => box.aip('resume', run_id, '-i', ANGRY)));
    expect(results.map(({ code }) => code).sort()).toEqual([0, 1, 1, 1]);
    expect(box.marks()).toHaveLength(1);
  });

  test("a run file goes where it is asked, and never over someone's file", async () => {
    const box = await setUp(triage());
    box.write({ 'notes.json': '{"mine": 1}' });
    expect((await failureOf(box.run(INPUT, { runFile: path.join(box.cwd, 'notes.json') }))).message).toContain(
      'is not a run file',
    );
    const runFile = path.join(box.cwd, 'deep/run.json');
    await box.run(INPUT, { runFile });
    expect(await box.client.resume(runFile, CALM)).toMatchObject({ step: 'reply', run_file: runFile });
  });
});

test("a folder run's file shows its state and history while they are small, and at its end", async () => {
  const box = machine();
  const dir = box.skill(triage());
  const shown = ({ run_file }) => {
    const { state, history } = JSON.parse(readFileSync(run_file, 'utf8'));
    return [state?.message.length, history?.length];
  };
  expect(shown(await box.client.run(dir, { message: 'Hello' }))).toEqual([5, 0]);
  const large = await box.client.run(dir, { message: 'a'.repeat(40_000) });
  expect(shown(large)).toEqual([undefined, undefined]);
  await box.client.resume(large, CALM);
  const { run_file } = await box.client.resume(large, { reply: 'No.' });
  expect(JSON.parse(readFileSync(run_file, 'utf8')).history).toHaveLength(4);
});

test('a client that has a folder run open adds nothing to a log that has been damaged', async () => {
  const box = machine();
  const paused = await box.client.resume(await box.client.run(box.skill(triage()), INPUT));
  const log = paused.run_file.replace(/json$/, 'log');
  appendFileSync(log, `${JSON.stringify({ from: 1, writer: 'x', entries: [{ header: '{', payload: '{' }] })}\n`);
  const damaged = readFileSync(log, 'utf8');
  for (let attempt = 0; attempt < 3; attempt++) await expect(box.client.resume(paused, CALM)).rejects.toThrow();
  expect(readFileSync(log, 'utf8')).toBe(damaged);
});
