import { type Context, type Handler, Hono } from 'hono';
import { cors } from 'hono/cors';
import { Refusal } from '../engine/refusal.ts';
import { errorCode } from '../host/files.ts';
import { errorBody, STATUS_OF } from '../protocol/errors.ts';
import type { Service } from '../service/service.ts';
import { credentialOf, type OriginPolicy } from './credential.ts';
import { readBody, readBytes, readIdempotency, readQuery } from './request.ts';
import { json, type Route } from './route.ts';
import { accessRoutes } from './routes/access.ts';
import { catalogRoutes } from './routes/catalog.ts';
import { eventRoutes } from './routes/events.ts';
import { evidenceRoutes } from './routes/evidence.ts';
import { governanceRoutes } from './routes/governance.ts';
import { runRoutes } from './routes/runs.ts';

export const ROUTES: readonly Route[] = [
  ...runRoutes,
  ...catalogRoutes,
  ...governanceRoutes,
  ...evidenceRoutes,
  ...eventRoutes,
  ...accessRoutes,
];

export interface ApiOptions extends OriginPolicy {
  /** Aborts when the server stops, which ends the calls that are only waiting. */
  stopping: AbortSignal;
  onFault(error: unknown, request: string): void;
}

function refused(refusal: Refusal): Response {
  const status = STATUS_OF[refusal.kind];
  return json(errorBody(refusal), status, status === 401 ? { 'www-authenticate': 'Bearer' } : undefined);
}

export function createApi(service: Service, options: ApiOptions): Hono {
  const waiting = new Set<AbortController>();
  options.stopping.addEventListener('abort', () => {
    for (const call of waiting) call.abort();
  });

  const handlerFor =
    (route: Route): Handler =>
    async (context: Context) => {
      const credential = credentialOf(context, options);
      const caller = await (route.appends
        ? service.directory.identifyFromCache(credential)
        : service.directory.identify(credential));
      route.admit?.(service, caller);
      const bytes = route.body && (await readBytes(context, route.bodyLimit));
      let wait: AbortController | undefined;
      try {
        const result = await route.handle({
          service,
          caller,
          context,
          param: (name) => context.req.param(name) ?? '',
          query: route.query && readQuery(route.query, context),
          body: route.body && bytes && readBody(route.body, bytes),
          idempotency: route.appends && bytes && readIdempotency(context, bytes),
          // Not AbortSignal.any, which on Node 20 keeps a little of every call for as long as `stopping` lives.
          signal() {
            const call = new AbortController();
            wait = call;
            waiting.add(call);
            call.signal.addEventListener('abort', () => waiting.delete(call));
            context.req.raw.signal.addEventListener('abort', () => call.abort());
            if (options.stopping.aborted) call.abort();
            return call.signal;
          },
        });
        return result instanceof Response ? result : json(result, route.status);
      } finally {
        // A stream goes on after its handler has returned.
        if (wait && !route.streams) waiting.delete(wait);
      }
    };

  const app = new Hono();
  if (options.allowOrigins.length > 0) {
    const allowHeaders = ['Authorization', 'Content-Type', 'Idempotency-Key'];
    app.use(
      cors({
        origin: [...options.allowOrigins],
        allowMethods: ['GET', 'POST', 'PUT', 'DELETE'],
        allowHeaders,
        exposeHeaders: ['Link'],
      }),
    );
  }
  app.get('/healthz', async () => {
    await service.store.epoch();
    return json({ status: 'ok' });
  });
  let description: object | undefined;
  app.get('/openapi.json', async () => {
    description ??= (await import('./openapi.ts')).openApiDocument(ROUTES);
    return json(description);
  });
  for (const route of ROUTES) app.on(route.method, route.path, handlerFor(route));
  app.notFound(({ req }) => refused(new Refusal('not_found', `The API has no ${req.method} ${req.path}.`)));
  app.onError((error, { req }) => {
    if (error instanceof Refusal) return refused(error);
    if (errorCode(error) === 'ECONNRESET') return refused(new Refusal('invalid_request', 'The request was cut off.'));
    options.onFault(error, `${req.method} ${req.path}`);
    return refused(new Refusal('internal', 'The server failed. Its log says why.'));
  });
  return app;
}
