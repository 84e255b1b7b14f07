import type { IncomingMessage } from 'node:http';

/** As much of a Response as the providers' libraries read. A real one streams, at a tenth of a batch's processor time. */
function wholeResponse({ statusCode: status = 0, statusMessage, headers }: IncomingMessage, bytes: Buffer): Response {
  const cancel = async (): Promise<void> => {};
  function getReader(): Pick<ReadableStreamDefaultReader, 'read' | 'cancel' | 'releaseLock'> {
    const unread = [bytes].values();
    return { read: async () => unread.next() as ReadableStreamReadResult<Buffer>, cancel, releaseLock() {} };
  }
  const response = {
    ok: status >= 200 && status < 300,
    status,
    statusText: statusMessage,
    headers: new Headers(Object.entries(headers).map(([name, value]): [string, string] => [name, String(value)])),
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
  return wholeResponse(reply, Buffer.concat(chunks));
}
