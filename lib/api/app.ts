import { Hono } from 'hono';
import { cors } from 'hono/cors';
import { TrieRouter } from 'hono/router/trie-router';
import { Refusal } from '../engine/refusal.ts';
import type { Service } from '../service/service.ts';
import { type ApiOptions, Handlers, refused } from './handler.ts';
import { json, type Route } from './route.ts';
import { accessRoutes } from './routes/access.ts';
import { catalogRoutes } from './routes/catalog.ts';
import { eventRoutes } from './routes/events.ts';
import { evidenceRoutes } from './routes/evidence.ts';
import { governanceRoutes } from './routes/governance.ts';
import { monitoringRoutes } from './routes/monitoring.ts';
import { runRoutes } from './routes/runs.ts';

export const ROUTES: readonly Route[] = [
  ...runRoutes,
  ...catalogRoutes,
  ...governanceRoutes,
  ...evidenceRoutes,
  ...eventRoutes,
  ...accessRoutes,
  ...monitoringRoutes,
];

export function createApi(service: Service, options: ApiOptions): Hono {
  const handlers = new Handlers(service, options);
  // The default first tries a router that cannot hold /catalog/search beside /catalog/:ref.
  const app = new Hono({ router: new TrieRouter() });
  if (options.allowOrigins.length > 0) {
    const allowHeaders = ['Authorization', 'Content-Type', 'Idempotency-Key'];
    app.use(
      cors({
        origin: [...options.allowOrigins],
        allowMethods: ['GET', 'POST', 'PUT', 'DELETE'],
        allowHeaders,
        exposeHeaders: ['Link', 'X-Request-Id'],
      }),
    );
  }
  app.get('/healthz', async () =>
    (await service.health.isHealthy())
      ? json({ status: 'ok' })
      : refused(new Refusal('unavailable', "The store is unavailable. The server's log says why.")),
  );
  let description: object | undefined;
  app.get('/openapi.json', async () => {
    description ??= (await import('./openapi.ts')).openApiDocument(ROUTES);
    return json(description);
  });
  for (const route of ROUTES) app.on(route.method, route.path, handlers.for(route));
  app.notFound(({ req }) => refused(new Refusal('not_found', `The API has no ${req.method} ${req.path}.`)));
  return app;
}
