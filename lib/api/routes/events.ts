import { streamSSE } from 'hono/streaming';
import { Refusal } from '../../engine/refusal.ts';
import { type Route, route } from '../route.ts';

const RECONNECT_MS = 1_000;

export const eventRoutes: Route[] = [
  route({
    method: 'GET',
    path: '/events',
    summary: 'Follow changes as server-sent events: run, catalog and ping. After a break, read afresh',
    streams: true,
    async handle({ service, caller, signal, context }) {
      const events = await service.events.subscribe(caller, signal());
      if (context.req.method === 'HEAD') return context.body(null);
      const response = streamSSE(context, async (stream) => {
        try {
          for await (const { event, data } of events)
            await stream.writeSSE({ event, data: JSON.stringify(data), retry: RECONNECT_MS });
        } catch (error) {
          // The listener's next try gets the refusal, with its status.
          if (!(error instanceof Refusal)) throw error;
        }
      });
      // Next, and proxies, would otherwise hold events back to compress them.
      response.headers.set('cache-control', 'no-cache, no-transform');
      response.headers.set('x-accel-buffering', 'no');
      return response;
    },
  }),
];
