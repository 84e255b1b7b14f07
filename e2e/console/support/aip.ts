import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { Reply } from '../../../lib/engine/outcome-schema.ts';
import { DEPLOYMENT } from './deployment.ts';

const AIP = path.resolve('dist/lib/aip.js');

interface Program {
  /** The first match in what it has printed, or will print. */
  printed(pattern: RegExp): Promise<string>;
  stop(): Promise<void>;
}

async function stop(child: ChildProcess): Promise<void> {
  if (child.exitCode !== null || child.signalCode !== null) return;
  child.kill();
  await once(child, 'exit');
}

/** The built product, in a home folder of its own. */
export class Aip {
  readonly home = mkdtempSync(path.join(tmpdir(), 'aip-console-'));
  readonly token = DEPLOYMENT?.token ?? 'the-owner-token';
  url = DEPLOYMENT?.url ?? '';
  readonly #children: ChildProcess[] = [];

  node(args: string[], env: Record<string, string> = {}): Program {
    const child = spawn(process.execPath, args, {
      cwd: this.home,
      env: {
        PATH: process.env.PATH,
        HOME: this.home,
        AIP_SERVER_TOKEN: this.token,
        ...env,
      } as unknown as NodeJS.ProcessEnv,
    });
    this.#children.push(child);
    let output = '';
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
    return {
      stop: () => stop(child),
      async printed(pattern) {
        for (;;) {
          const found = pattern.exec(output)?.[0];
          if (found) return found;
          if (child.stdout.closed && child.stderr.closed) throw new Error(`${args.join(' ')} ended with:\n${output}`);
          await new Promise((resolve) => setTimeout(resolve, 20));
        }
      },
    };
  }

  /** Starts an `aip` command as the owner. */
  command(...args: string[]): Program {
    return this.commandAs(this.token, ...args);
  }

  commandAs(token: string, ...args: string[]): Program {
    return this.node([AIP, ...args], this.url ? { AIP_SERVER: this.url, AIP_TOKEN: token } : {});
  }

  /** Starts `aip server`, which has no worker and an empty catalog. The first one becomes `url`. */
  async serve(...args: string[]): Promise<Program & { url: string }> {
    const server = this.command('server', '--port', '0', ...args);
    const url = await server.printed(/(?<=Listening on )http:\/\/[\w.]+:\d+/);
    this.url ||= url;
    return { ...server, url };
  }

  /**
   * For a test that is tagged ANYWHERE. It publishes skills to the deployment, or else to a new server, with `e2e-`
   * before their names so that they replace nobody's. Gives a sign-in link.
   */
  async anyServerWith(...skills: Record<string, string>[]): Promise<string> {
    if (!DEPLOYMENT) await this.serve();
    for (const files of skills)
      await this.publish({ ...files, 'SKILL.md': files['SKILL.md'].replace(/^name: /m, 'name: e2e-') });
    return this.link();
  }

  /** Starts `aip up`, and gives the link that it prints. */
  async up(...args: string[]): Promise<string> {
    const link = await this.command('up', '--no-open', '--port', '0', ...args).printed(/http\S+#code=\S+(?=\s)/);
    this.url = new URL(link).origin;
    return link;
  }

  // biome-ignore lint/suspicious/noExplicitAny: tests read replies of every shape
  async call(route: string, body?: object, token = this.token): Promise<any> {
    const headers = { authorization: `Bearer ${token}` };
    const response = await fetch(
      this.url + route,
      body ? { method: 'POST', headers, body: JSON.stringify(body) } : { headers },
    );
    if (!response.ok) throw new Error(`${route}: ${await response.text()}`);
    return response.json();
  }

  async link(token = this.token): Promise<string> {
    return this.url + (await this.call('/access/links', {}, token)).path;
  }

  /** Adds a user, and gives a token of theirs. */
  async user(name: string, scopes: string[]): Promise<string> {
    await this.call('/access/users', { name, scopes });
    return (await this.call('/access/tokens', { principal: name })).token;
  }

  /** Gives the revision. */
  async publish(files: Record<string, string>): Promise<string> {
    const upload = Object.entries(files).map(([file, text]) => ({
      path: file,
      bytes_b64: Buffer.from(text).toString('base64'),
    }));
    return (await this.call('/catalog', { files: upload, directories: ['source'] })).revision;
  }

  start(name: string, input: object, token = this.token): Promise<Reply> {
    return this.call('/runs', { name, input, delegate: true }, token);
  }

  answer({ run_id, version }: Reply, answer: object, attribution?: object, token = this.token): Promise<Reply> {
    return this.call(`/runs/${run_id}/result`, { version, answer, attribution }, token);
  }

  async close(): Promise<void> {
    for (const child of this.#children.toReversed()) await stop(child);
    rmSync(this.home, { recursive: true, force: true });
  }
}
