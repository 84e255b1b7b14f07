import { once } from 'node:events';
import { createServer } from 'node:http';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { expect, onTestFinished, test } from 'vitest';
import { Http } from './http.ts';

async function listen(handler) {
  const server = createServer(handler);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return server.address().port;
}

test('localhost is 127.0.0.1, and keeps its name in the request', async () => {
  const port = await listen(({ headers }, outgoing) => outgoing.end(JSON.stringify(headers.host)));
  expect(await new Http(`http://localhost:${port}`, undefined).json('GET', '/')).toBe(`localhost:${port}`);
});

test('a reply that is too long for a string is refused as such, and neither read to its end nor asked for again', async () => {
  const mebibyte = Buffer.alloc(2 ** 20, ' ');
  const replies = [];
  const port = await listen((_, outgoing) => {
    const sending = pipeline(Readable.from(Array(600).fill(mebibyte)), outgoing);
    replies.push(sending.then(() => 'sent whole').catch(() => 'cut off'));
  });
  await expect(new Http(`http://127.0.0.1:${port}`, undefined).json('GET', '/runs/1')).rejects.toMatchObject({
    kind: 'limit_exceeded',
    message: expect.stringContaining('/runs/1 is over 500 MiB'),
  });
  expect(await Promise.all(replies)).toEqual(['cut off']);
});
