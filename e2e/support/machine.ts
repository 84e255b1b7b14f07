import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { Client } from '../../lib/client/index.ts';
import { packagePath } from '../../lib/host/package.ts';
import { scratch, writeTree } from '../../lib/host/testing/scratch.ts';

export const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 20 });

/** A user's machine: a home, a working folder, the SDK, and the built commands. */
export function machine(server, variables = {}) {
  const home = scratch();
  const cwd = path.join(home, 'work');
  mkdirSync(cwd);
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    AIP_HOME: path.join(home, '.aip'),
    AIP_CONFIG: path.join(home, '.config/aip/config.json'),
    ...(server && { AIP_SERVER: server.url, AIP_TOKEN: server.token }),
    ...variables,
  };

  /** `shell` is run first, in the same process: a `ulimit`, say. */
  function launch(args, { stdin = '', command = 'aip', shell = '' } = {}) {
    const line = [process.execPath, packagePath('dist/lib', `${command}.js`), ...args];
    const [program, ...rest] = shell ? ['sh', '-c', `${shell}; exec "$@"`, 'sh', ...line] : line;
    const child = spawn(program, rest, { cwd, env });
    const seen = { stdout: '', stderr: '' };
    for (const stream of ['stdout', 'stderr']) {
      child[stream].setEncoding('utf8').on('data', (text) => {
        seen[stream] += text;
      });
    }
    child.stdin.on('error', () => {}).end(stdin);
    const ended = once(child, 'close').then(([code]) => ({
      code,
      ...seen,
      get json() {
        return JSON.parse(seen.stdout);
      },
    }));
    onTestFinished(async () => {
      child.kill('SIGKILL');
      await ended;
    });
    return { child, seen, ended };
  }

  const read = (name) => (existsSync(path.join(cwd, name)) ? readFileSync(path.join(cwd, name), 'utf8') : undefined);
  return {
    home,
    cwd,
    env,
    launch,
    read,
    client: new Client({ env }),
    aip: (...args) => launch(args.map((arg) => (typeof arg === 'string' ? arg : JSON.stringify(arg)))).ended,
    write: (files) => writeTree(cwd, files),
    skill: (files, name = 'demo') => writeTree(path.join(cwd, name), files),
    /** The step key of each time that a script called `mark`. */
    marks: () => read('marks')?.trim().split('\n') ?? [],
    /** Starts `aip server` or `aip up` as its own process, on a free port. */
    async serve(...args) {
      const running = launch(args.includes('--port') ? args : [...args, '--port', '0']);
      const url = await eventually(() => /Listening on ([^"\s]+)/.exec(running.seen.stderr)[1]);
      return { ...running, url };
    },
  };
}

export function isAlive(pid) {
  try {
    process.kill(pid, 0);
    // An orphan that nobody has reaped has ended all the same.
    return !existsSync(`/proc/${pid}/stat`) || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}
