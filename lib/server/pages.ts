import { existsSync, readFileSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { createRequire } from 'node:module';
import path from 'node:path';
import type createNext from 'next';
import type { Logger } from 'pino';
import { type Mounted, mount } from '../api/mounted.ts';
import { packagePath } from '../host/package.ts';

type Handler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

const PAGE_PATH = /^\/(?:(?:console|_next|api\/auth)(?:[/?]|$)|\?|$)/;
/** The files in `public`. */
const PUBLIC_PATH = /^\/(?:[\w-]+\.(?:ico|png|svg|webmanifest)|robots\.txt)(?:\?|$)/;

export const isPage = (url = ''): boolean => PAGE_PATH.test(url) || PUBLIC_PATH.test(url);

/** A checkout is a Next project. The package has Next's standalone build, which takes its settings from a variable. */
function nextProject(): string {
  if (existsSync(packagePath('next.config.mjs'))) return packagePath();
  const dir = packagePath('dist', 'web');
  const { config } = JSON.parse(readFileSync(path.join(dir, '.next', 'required-server-files.json'), 'utf8'));
  process.env.__NEXT_PRIVATE_STANDALONE_CONFIG = JSON.stringify(config);
  return dir;
}

/** Next takes half a second and slows every request a little, so it is loaded only when a page is first asked for. */
export function lazyPages(mounted: Mounted, address: () => { hostname: string; port: number }, log: Logger): Handler {
  let loading: Promise<Handler> | undefined;

  async function load(): Promise<Handler> {
    mount(mounted);
    Object.assign(process.env, { NODE_ENV: 'production', NEXT_TELEMETRY_DISABLED: '1' });
    const dir = nextProject();
    const next: typeof createNext = createRequire(path.join(dir, 'package.json'))('next');
    const app = next({ dev: false, dir, ...address() });
    await app.prepare();
    return app.getRequestHandler();
  }

  return async (request, response) => {
    try {
      loading ??= load();
      await (await loading)(request, response);
    } catch (err) {
      loading = undefined;
      log.error({ err }, 'The console could not be served');
      if (!response.headersSent) response.writeHead(500, { 'content-type': 'text/plain' });
      response.end("The console could not be served. The server's log says why.\n");
    }
  };
}
