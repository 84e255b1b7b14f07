import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { eventually, machine } from '../support/machine.ts';
import { ANGRY, CALM, INPUT, triage } from '../support/procedures.ts';
import { serve } from '../support/server.ts';

const FURIOUS = 'I was charged twice this month and I am furious, fix it or I cancel';

test('the example runs from its folder, and then on a new server, with no token typed', async () => {
  const box = machine();
  expect((await box.launch(['example', 'billing-support', '--out', '.'], { command: 'aip-spec' }).ended).code).toBe(0);
  expect((await box.aip('info', './billing-support')).stdout).toMatch(
    /Input\n {2}message \(string\)[\s\S]*tone = angry → escalate/,
  );
  const local = await box.launch(['run', './billing-support', '--interactive'], { stdin: `${FURIOUS}\ny\nangry\n` })
    .ended;
  expect(local.json).toMatchObject({ done: true, state: { message: FURIOUS } });

  const server = await box.serve('server', '--backend', 'filesystem');
  await box.aip('config', '--server', server.url);
  const published = (await box.aip('publish', './billing-support')).stdout;
  expect(published).toMatch(/^billing-support@[0-9a-f]{16}\n$/);
  expect((await box.aip('search', 'refund')).stdout).toContain('billing-support');
  const typed = '"""\nHello,\nwas March a duplicate?\n"""\nperhaps\nYes\nCalm\nIt was.\n';
  const served = await box.launch(['run', 'billing-support', '--interactive'], { stdin: typed }).ended;
  expect(served.stderr).toContain('billing must be yes or no.');
  expect(served.json.state).toEqual({ message: 'Hello,\nwas March a duplicate?' });

  expect((await box.aip('runs', '--json')).json).toMatchObject([{ run_id: served.json.run_id, status: 'done' }]);
  expect((await box.aip('runs', served.json.run_id)).stdout).toMatch(
    /triage +answered by owner[\s\S]*reply = "It was."/,
  );

  const tokenFile = path.join(box.home, '.config/aip/owner-tokens', `localhost-${new URL(server.url).port}`);
  expect(statSync(tokenFile).mode & 0o777).toBe(0o600);
  expect((await box.aip('token', 'show')).stdout).toBe(readFileSync(tokenFile, 'utf8'));
  expect((await machine({ url: server.url }).aip('list')).stderr).toContain('needs a token');
  server.child.kill('SIGTERM');
  expect((await server.ended).code).toBe(0);
});

test('a folder run and a served run print the same JSON', async () => {
  const box = machine(await serve());
  await box.aip(
    'publish',
    box.skill(
      triage({
        code: 'if (!fs.existsSync(here("ok"))) { fs.writeFileSync(here("ok"), ""); process.exit(2) }\nfs.rmSync(here("ok")); give({ ticket: 1 })',
      }),
    ),
  );
  async function transcript(target) {
    const first = await box.aip('run', target, '-i', INPUT);
    const results = [await box.aip('run', target, '-i', {}), first];
    for (const answer of [['-i', { tone: 1 }], ['-i', ANGRY], [], ['-i', { reply: '' }], ['-i', CALM]]) {
      results.push(await box.aip('resume', first.json.run_id, ...answer, '--progress'));
    }
    return results.map(({ code, stdout }) => [
      code,
      stdout
        .replaceAll(first.json.run_id, 'ID')
        .replace(/"seconds":[\d.]+/g, '')
        .replace(/work\/demo|\.aip\/cache\/demo@\w+/g, 'SKILL'),
    ]);
  }
  const [folder, served] = [await transcript('./demo'), await transcript('demo')];
  expect(served).toEqual(folder);
  expect(folder.map(([code]) => code)).toEqual([1, 0, 1, 1, 0, 0, 1]);
});

test('a script is not run again after the server is killed between two pauses', async () => {
  const box = machine();
  const first = await box.serve('server');
  await box.aip('config', '--server', first.url);
  await box.aip('publish', box.skill(triage()));
  const { run_id } = (await box.aip('run', 'demo', '-i', INPUT)).json;
  await box.aip('resume', run_id, '-i', ANGRY);
  first.child.kill('SIGKILL');
  await first.ended;
  expect((await box.aip('resume', run_id)).json).toMatchObject({
    error: 'server',
    kind: 'unreachable',
    resumable: true,
  });

  await box.serve('server', '--port', new URL(first.url).port);
  expect((await box.aip('resume', run_id, '-i', { reply: 'ok' })).json.done).toBe(true);
  expect(box.marks()).toHaveLength(1);
});

test('aip up publishes the examples into a new store, prints a link, and runs delegated scripts', async () => {
  const box = machine();
  const up = await box.serve('up', '--no-open');
  await eventually(() => expect(up.seen.stdout).toContain(`${up.url}/console/sign-in#code=`));
  await box.aip('config', '--server', up.url);
  expect((await box.aip('list', '--json')).json.map(({ name }) => name)).toEqual([
    'billing-support',
    'expense-approval',
    'incident-response',
  ]);
  const { run_id } = (await box.aip('run', 'billing-support', '--delegate', '-i', { message: FURIOUS })).json;
  expect((await box.aip('resume', run_id, '--wait', '-i', ANGRY)).json.done).toBe(true);
  expect((await box.aip('runs', run_id, '--json')).json.state).toMatchObject({
    queue: 'tier2',
    ticket_id: expect.any(Number),
  });
  up.child.kill('SIGINT');
  expect((await up.ended).code).toBe(0);
});
