import type { ServerEvent } from '../../service/runs/listener.ts';
import { type Route, route } from '../route.ts';
import { toStream } from '../streams.ts';

const RECONNECT_MS = 1_000;
const HEADERS = {
  'content-type': 'text/event-stream',
  // Next, and proxies, would otherwise hold events back to compress them.
  'cache-control': 'no-cache, no-transform',
  'x-accel-buffering': 'no',
};

/** One write for each batch. */
async function* encode(batches: AsyncIterable<ServerEvent[]>): AsyncGenerator<Uint8Array> {
  for await (const events of batches)
    yield Buffer.from(
      events.map(({ event, data }) => `event: ${event}\ndata: ${data}\nretry: ${RECONNECT_MS}\n\n`).join(''),
    );
}

export const eventRoutes: Route[] = [
  route({
    method: 'GET',
    path: '/events',
    summary: 'Follow changes as server-sent events: run, catalog and ping. After a break, read afresh',
    streams: true,
    async handle({ service, caller, signal, context }) {
      const isHead = context.req.method === 'HEAD';
      const events = await service.events.subscribe(caller, isHead ? AbortSignal.abort() : signal());
      return new Response(isHead ? null : toStream(encode(events)), { headers: HEADERS });
    },
  }),
];
