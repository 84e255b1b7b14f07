// The built product, as users run it: real processes, default settings, a scratch home.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempDisposableSync, readFileSync } from 'node:fs';
import { Agent, request } from 'node:http';
import { tmpdir } from 'node:os';
import path from 'node:path';

export const ROOT = path.join(import.meta.dirname, '../..');
export const AIP = path.join(ROOT, 'dist/lib/aip.js');
export const TOKEN = 'benchmark-token';

/** @type {(() => unknown)[]} */
const cleanups = [];

/** @param {() => unknown} cleanup */
export const afterSuite = (cleanup) => cleanups.push(cleanup);

export async function cleanUp() {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
}

export function scratch() {
  const folder = mkdtempDisposableSync(path.join(tmpdir(), 'aip-bench-'));
  afterSuite(folder.remove);
  return folder.path;
}

/** @param {Record<string, string>} variables */
export const environment = (variables = {}) => {
  const HOME = variables.HOME ?? scratch();
  const homes = { HOME, AIP_HOME: path.join(HOME, '.aip'), AIP_CONFIG: path.join(HOME, 'config.json') };
  return /** @type {NodeJS.ProcessEnv} */ (/** @type {unknown} */ ({ PATH: process.env.PATH, ...homes, ...variables }));
};

/**
 * @param {NodeJS.ProcessEnv} env
 * @param {string[]} args for Node
 */
export function node(env, ...args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, {
    env,
    cwd: env.HOME,
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  });
  if (status !== 0) throw new Error(`${args.join(' ')} failed: ${stdout.slice(0, 500)}${stderr.slice(0, 500)}`);
  return stdout;
}

const agent = new Agent({ keepAlive: true });

/**
 * @param {string} url
 * @param {string} token
 */
export const callsTo =
  (url, token = TOKEN) =>
  /**
   * A POST if there is a body, and otherwise a GET.
   * @param {string} route
   * @param {object} [body]
   * @returns {Promise<ReturnType<typeof JSON.parse>>}
   */
  (route, body) =>
    new Promise((resolve, reject) => {
      const options = { method: body ? 'POST' : 'GET', agent, headers: { authorization: `Bearer ${token}` } };
      const outgoing = request(url + route, options, (reply) => {
        let text = '';
        reply.setEncoding('utf8').on('data', (chunk) => {
          text += chunk;
        });
        reply.on('end', () =>
          (reply.statusCode ?? 500) < 300
            ? resolve(JSON.parse(text))
            : reject(new Error(`${route}: ${text.slice(0, 500)}`)),
        );
      });
      outgoing.on('error', reject).end(body && JSON.stringify(body));
    });

/** @typedef {ReturnType<typeof callsTo>} Call */

/** @param {string[]} flags */
export async function startServer(flags = []) {
  const env = environment();
  const child = spawn(process.execPath, [AIP, 'server', '--port', '0', '--token', TOKEN, ...flags], {
    env,
    cwd: env.HOME,
  });
  const exited = once(child, 'exit');
  const stop = () => child.kill('SIGKILL') && exited;
  afterSuite(stop);
  /** @type {string} */
  const url = await new Promise((resolve, reject) => {
    let log = '';
    child.stderr.on('data', (chunk) => {
      log += chunk;
      const found = /Listening on ([^"]+)"/.exec(log)?.[1];
      if (found) resolve(found);
    });
    exited.then(() => reject(new Error(log)));
  });
  return {
    url,
    stop,
    call: callsTo(url.replace('localhost', '127.0.0.1')),
    /** For a client of this server. */
    env: environment({ AIP_SERVER: url, AIP_TOKEN: TOKEN }),
    /** The most that it has held, in MB. */
    peakMemory: () => Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))?.[1]) / 1024,
  };
}

/** @typedef {Awaited<ReturnType<typeof startServer>>} Server */
