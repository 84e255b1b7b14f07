import { addAbortListener } from 'node:events';
import { Agent, request } from 'undici';

/** By default undici gives up on a reply that takes five minutes to begin, as a reasoning model's may. */
const dispatcher = new Agent({ headersTimeout: 0, bodyTimeout: 0, allowH2: false });

async function send(url: string, { method, headers, body, signal }: RequestInit): Promise<Response> {
  if (body && typeof body !== 'string') throw new TypeError("A model call's body must be text.");
  const reply = await request(url, { dispatcher, method, headers: new Headers(headers), body, signal });
  const bytes = await reply.body.arrayBuffer();
  return new Response(bytes.byteLength > 0 ? bytes : null, {
    status: reply.statusCode,
    statusText: reply.statusText,
    headers: Object.entries(reply.headers).map(([name, value]): [string, string] => [name, String(value)]),
  });
}

/**
 * `fetch` for model calls, with the caller's signal as its time limit. It follows no redirect, so a key goes only to
 * the address that was set. The global `fetch` would refuse a local model on a port that browsers block, such as 6000.
 */
export const modelFetch: typeof fetch = async (input, init = {}) => {
  const { signal } = init;
  const { promise, resolve, reject } = Promise.withResolvers<Response>();
  // undici heeds a signal only once it has connected.
  using _listener = signal && addAbortListener(signal, () => reject(signal.reason));
  send(String(input), init).then(resolve, reject);
  return await promise;
};
