import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterSuite } from './product.mjs';

/**
 * A model on loopback that takes a fixed time. Gives its address.
 * @param {number} callMs
 * @param {(path: string) => string} replyTo
 */
export async function startModel(callMs, replyTo) {
  const model = createServer((request, response) => {
    const body = replyTo(request.resume().url ?? '');
    setTimeout(() => response.writeHead(200, { 'content-type': 'application/json' }).end(body), callMs);
  });
  await once(model.listen(0, '127.0.0.1'), 'listening');
  afterSuite(() => model.close());
  return `http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (model.address()).port}`;
}
