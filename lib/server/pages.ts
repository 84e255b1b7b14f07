import type { IncomingMessage, ServerResponse } from 'node:http';
import { createRequire } from 'node:module';
import type createNext from 'next';
import type { Logger } from 'pino';
import { type Mounted, mount } from '../api/mounted.ts';
import { packagePath } from '../host/package.ts';

type Handler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

const PAGE_PATH = /^\/(?:(?:console|_next|api\/auth|icon\.svg|favicon\.ico)(?:[/?]|$)|\?|$)/;

export const isPage = (url = ''): boolean => PAGE_PATH.test(url);

/** Next takes half a second and slows every request a little, so it is loaded only when a page is first asked for. */
export function lazyPages(mounted: Mounted, address: () => { hostname: string; port: number }, log: Logger): Handler {
  let loading: Promise<Handler> | undefined;

  async function load(): Promise<Handler> {
    mount(mounted);
    process.env.NEXT_TELEMETRY_DISABLED = '1';
    const next: typeof createNext = createRequire(packagePath('package.json'))('next');
    const app = next({ dev: false, dir: packagePath(), ...address() });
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
