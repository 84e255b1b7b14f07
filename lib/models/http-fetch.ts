import type { IncomingMessage } from 'node:http';

/**
 * `fetch` for model calls. Node's own gives up on a reply that takes five minutes to begin, as a
 * reasoning model's may, and costs several times the processor time. This one follows no redirect,
 * so a key goes only to the address that was set.
 */
export async function httpFetch(input: string | URL | Request, init: RequestInit = {}): Promise<Response> {
  const url = new URL(input as string | URL);
  const { request } = process.getBuiltinModule(url.protocol === 'https:' ? 'node:https' : 'node:http');
  const headers = init.headers as Record<string, string>;
  const chunks: Buffer[] = [];
  const reply = await new Promise<IncomingMessage>((resolve, reject) => {
    request(url, { method: init.method, headers, signal: init.signal ?? undefined }, (incoming) => {
      incoming.on('data', (chunk) => chunks.push(chunk)).on('error', reject);
      incoming.on('end', () => resolve(incoming));
    })
      .on('error', reject)
      .end(init.body as string | undefined);
  });
  return new Response(chunks.length > 0 ? Buffer.concat(chunks) : null, {
    status: reply.statusCode,
    statusText: reply.statusMessage,
    headers: Object.entries(reply.headers).map(([name, value]): [string, string] => [name, String(value)]),
  });
}
