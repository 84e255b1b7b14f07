import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { Refusal } from '../engine/refusal.ts';
import { errorCode } from '../host/files.ts';
import type { Clock } from '../service/clock.ts';
import type { Service } from '../service/service.ts';
import { openApplication } from './application.ts';
import type { ServerConfig } from './config.ts';
import { createLog } from './log.ts';
import { isPage, lazyPages } from './pages.ts';

/** In milliseconds: how long a slow or silent client may hold a connection. */
const PATIENCE = {
  headersTimeout: 15_000,
  requestTimeout: 120_000,
  connectionsCheckingInterval: 5_000,
  // Longer than clients and proxies keep an idle connection, so that it is they who close it.
  keepAliveTimeout: 65_000,
};
/** For one that has stopped reading. It is longer than any call may take to answer. */
const SILENCE_MS = 150_000;
const CLOSE_GRACE_MS = 5_000;

export interface RunningServer {
  url: string;
  ownerToken: string;
  service: Service;
  /** Finishes the calls in flight, then closes the store. */
  close(): Promise<void>;
}

export async function startServer(config: ServerConfig, clock?: Clock): Promise<RunningServer> {
  const { host, log_level } = config.server;
  const log = createLog(log_level);
  const application = await openApplication(config, log, clock);

  const port = (): number => (server.address() as AddressInfo).port;
  const hostname = ['127.0.0.1', '0.0.0.0', '::'].includes(host)
    ? 'localhost'
    : host.includes(':')
      ? `[${host}]`
      : host;
  const api = getRequestListener(application.api.fetch);
  const pages = lazyPages(application, () => ({ hostname, port: port() }), log);
  const server = createServer(PATIENCE, (request, response) => (isPage(request.url) ? pages : api)(request, response));

  server.timeout = SILENCE_MS;

  async function close(): Promise<void> {
    application.stop();
    const closed = new Promise((resolve) => server.close(resolve));
    // A connection that was busy when the server closed is left open once it falls idle.
    const sweep = setInterval(() => server.closeIdleConnections(), 20);
    const deadline = setTimeout(() => server.closeAllConnections(), CLOSE_GRACE_MS);
    await closed;
    clearInterval(sweep);
    clearTimeout(deadline);
    await application.close();
  }

  try {
    await once(server.listen(config.server.port, host === 'localhost' ? '127.0.0.1' : host), 'listening');
    const [url, ownerToken] = [`http://${hostname}:${port()}`, application.ownerToken(port())];
    log.info(`Listening on ${url}`);
    return { url, ownerToken, service: application.service, close };
  } catch (error) {
    await close();
    const cause =
      errorCode(error) === 'EADDRINUSE'
        ? 'another program has that port. Choose another with --port'
        : (error as Error).message;
    throw new Refusal('unavailable', `Cannot serve on ${host}:${config.server.port}: ${cause}.`);
  }
}
