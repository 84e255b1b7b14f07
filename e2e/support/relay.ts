import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/**
 * A network that misbehaves, in front of a real server. `rule(path)` may say `lose-request` or
 * `lose-reply`, or give a function that rewrites the reply's bytes. `sent` gathers the requests' bodies.
 */
export async function relay(server) {
  const state = { token: server.token, rule: (_path) => undefined, sent: '' };
  const listener = createServer((incoming, outgoing) => {
    const action = state.rule(incoming.url);
    if (action === 'lose-request') return incoming.socket.destroy();
    incoming.on('data', (chunk) => {
      state.sent += chunk;
    });
    const onward = request(
      server.url + incoming.url,
      { method: incoming.method, headers: incoming.headers },
      async (reply) => {
        const bytes = await buffer(reply);
        if (action === 'lose-reply') return incoming.socket.destroy();
        const { 'transfer-encoding': _, ...headers } = reply.headers;
        const body = action ? action(bytes) : bytes;
        outgoing.writeHead(reply.statusCode, { ...headers, 'content-length': body.length }).end(body);
      },
    );
    incoming.pipe(onward.on('error', () => incoming.socket.destroy()));
  });
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void listener.close().closeAllConnections());
  return Object.assign(state, { url: `http://127.0.0.1:${listener.address().port}` });
}
