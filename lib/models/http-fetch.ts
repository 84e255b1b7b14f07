import type { IncomingMessage } from 'node:http';

export type Fetch = (input: string | URL | Request, init?: RequestInit) => Promise<Response>;

export class TimedOut extends Error {}

/** As much of a Response as the providers' libraries read. A real one streams, at a tenth of a batch's processor time. */
function wholeResponse({ statusCode: status = 0, statusMessage, headers }: IncomingMessage, bytes: Buffer): Response {
  const cancel = async (): Promise<void> => {};
  function getReader(): Pick<ReadableStreamDefaultReader, 'read' | 'cancel' | 'releaseLock'> {
    const unread = [bytes].values();
    return { read: async () => unread.next() as ReadableStreamReadResult<Buffer>, cancel, releaseLock() {} };
  }
  const get = (name: string): string | null => headers[name.toLowerCase()]?.toString() ?? null;
  const response = {
    ok: status >= 200 && status < 300,
    status,
    statusText: statusMessage,
    headers: {
      get,
      has: (name: string) => get(name) !== null,
      [Symbol.iterator]: () => Object.entries(headers).values(),
    },
    body: { getReader, cancel },
    text: async () => new TextDecoder().decode(bytes),
    clone: () => response,
  } as unknown as Response;
  return response;
}

/**
 * `fetch` for model calls. Node's own gives up on a reply that takes five minutes to begin, as a
 * reasoning model's may, and costs several times the processor time. This one follows no redirect,
 * so a key goes only to the address that was set.
 */
export const httpFetch =
  (timeoutSeconds?: number): Fetch =>
  (input, { method, headers, body, signal } = {}) =>
    new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const url = new URL(input as string | URL);
      const { request } = process.getBuiltinModule(url.protocol === 'https:' ? 'node:https' : 'node:http');
      const outgoing = request(url, { method, headers: headers as Record<string, string> }, (incoming) => {
        const chunks: Buffer[] = [];
        incoming.on('data', (chunk) => chunks.push(chunk)).on('error', reject);
        incoming.on('end', () => resolve(wholeResponse(incoming, Buffer.concat(chunks))));
      });
      function stop(reason: unknown): void {
        reject(reason);
        outgoing.destroy();
      }
      // Not the request's own `signal` option, nor a signal for the time-out: each costs as much as sending does.
      const abort = (): void => stop(signal?.reason);
      const timer = timeoutSeconds && setTimeout(() => stop(new TimedOut()), timeoutSeconds * 1000);
      signal?.addEventListener('abort', abort);
      outgoing.on('error', reject).on('close', () => {
        clearTimeout(timer);
        signal?.removeEventListener('abort', abort);
      });
      outgoing.end(body as string | undefined);
    });
