import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { packagePath } from '../../lib/host/package.ts';
import { agentMachine, agentOf } from '../support/agents.ts';
import { eventually, isAlive } from '../support/machine.ts';

const SIZE = 2_000_000;
const NAMES = ['1.txt', '2.txt', '3.txt', '4.txt'];
const REWRITER = agentOf({
  Options: 'input_concurrency = 4',
  Output: `local text = ("n"):rep(${SIZE})
    if CTX.TASK_NUM == 1 then
      io.open(input.path, "w"):write(text)
      print("begun")
      while true do end
    end
    for round = 1, math.maxinteger do
      aip.file.save(input.path, text)
      if round == 1 then print("begun") end
    end`,
});

test.for(['SIGINT', 'SIGTERM', 'SIGKILL'])('%s in the middle of writing leaves every file whole', async (signal) => {
  const box = await agentMachine({
    'a.aip': REWRITER,
    ...Object.fromEntries(NAMES.map((name) => [`d/${name}`, 'old'])),
  });
  const { child, seen, ended } = box.launch(['run', 'a.aip', '-f', 'd/*']);
  await eventually(() => expect(seen.stdout).toBe('begun\n'.repeat(4)));
  child.kill(signal);
  expect((await ended).code).toBe(signal === 'SIGKILL' ? null : 130);
  expect(NAMES.map((name) => box.read(`d/${name}`).length)).toEqual([3, SIZE, SIZE, SIZE]);

  // A process that is killed cannot take its drafts away, but no later run takes one for an input.
  if (signal !== 'SIGKILL') expect(readdirSync(path.join(box.cwd, 'd'))).toEqual(NAMES);
  else expect((await box.aip('run', 'a.aip', '-f', 'd/*', '--dry', 'req')).stderr).toContain('4 of 4 done');
});

test('Ctrl-C drops a request that is under way, and ends a command that the agent started', async () => {
  const agent = agentOf({
    Data: 'if input == "command" then os.execute("echo $$ > pid; exec sleep 600") end',
    User: 'hi',
    'After All': '"finished"',
  });
  const box = await agentMachine({ 'a.aip': agent }, { script: [{ hang: true }] });
  const { child, ended } = box.launch(['run', 'a.aip', '-i', 'command', '-i', 'request']);
  await eventually(() => expect([box.requests.length, box.read('pid')]).toEqual([1, expect.stringMatching(/\d\n/)]));
  child.kill('SIGINT');
  expect(await ended).toMatchObject({ code: 130, stdout: '', stderr: expect.stringContaining('Interrupted.') });
  await eventually(() => expect(isAlive(Number(box.read('pid')))).toBe(false));
});

/** Runs `aip` on a real terminal of 10 rows, which util-linux's `script` provides. */
function onTerminal({ cwd, env }, args) {
  const variables = {
    ...env,
    TERM: 'xterm',
    SHELL: '/bin/sh',
    NODE: process.execPath,
    AIP: packagePath('dist/lib/aip.js'),
  };
  const command = `stty rows 10 cols 80; exec "$NODE" "$AIP" ${args}`;
  const child = spawn('script', ['-qec', command, '/dev/null'], { cwd, env: variables });
  onTestFinished(() => void child.kill('SIGKILL'));
  let drawn = '';
  child.stdout.setEncoding('utf8').on('data', (text) => {
    drawn += text;
  });
  return {
    ended: once(child, 'close').then(([code]) => code),
    press: (key) => child.stdin.write(key),
    shows: (pattern) => eventually(() => expect(stripVTControlCharacters(drawn)).toMatch(pattern)),
  };
}

test('a terminal shows labels and pins while the model works, and r runs the agent again', async () => {
  let answer;
  const reply = new Promise((resolve) => {
    answer = resolve;
  });
  const agent = agentOf({
    Options: 'input_concurrency = 8',
    'Before All': `aip.run.set_label("Nightly"); aip.run.pin("goal", "no typos")
      return aip.flow.before_all_response({ inputs = { 1, 2, 3, 4, 5, 6, 7, 8 } })`,
    Data: 'aip.task.set_label("Page " .. input); aip.task.pin("size", { label = "Size", content = input .. " KB" })',
    User: 'hi',
  });
  const box = await agentMachine({ 'a.aip': agent }, { script: () => reply });
  const terminal = onTerminal(box, 'run a.aip');
  for (const line of [/Nightly +0\/8/, /goal: no typos/, /Model +Page 1/, /Size: 1 KB/]) await terminal.shows(line);
  answer('first');
  await terminal.shows(/8 of 8 done.*Press r to run again/s);

  box.write({ 'a.aip': agentOf({ Output: '"second"' }) });
  terminal.press('r');
  await terminal.shows(/second.*Press r to run again/s);
  terminal.press('q');
  expect(await terminal.ended).toBe(0);
  expect(await onTerminal(box, 'run a.aip -s').ended).toBe(0);
});
