import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { PROVIDERS } from '../providers.ts';
import { WIRE_FORMATS } from './wire-formats.ts';

export const TEST_KEY = 'sk-scripted-0123456789';
const USAGE = { input: 11, output: 7, cached: 0, cacheCreation: 0, reasoning: 0 };

/** Points every provider at `url`, so that no test can reach a real one. */
function environmentFor(url) {
  const versions = { anthropic: '', ollama: '', gemini: '/v1beta', cohere: '/v2' };
  return {
    AIP_KEYCHAIN: 'off',
    GENAI_1_ENDPOINT: `${url}/genai_1/v1`,
    TYPESAFE_BASE_URL: url,
    ...Object.fromEntries(
      PROVIDERS.flatMap(({ namespace, protocol, baseUrlVariable, keyVariable }) => [
        [baseUrlVariable, `${url}/${namespace}${versions[protocol] ?? '/v1'}`],
        ...(keyVariable ? [[keyVariable, TEST_KEY]] : []),
      ]),
    ),
  };
}

/**
 * A server on loopback, for one test, that speaks every provider's protocol and TypeSafe's.
 *
 * `script` is a list of replies, used in turn, or a function (which may be async) from a request to a reply.
 * There is no default reply. A request is `{protocol, path, headers, body, model, messages: [{role, text}], key}`,
 * and `requests` keeps them all. A reply is its text, or one of:
 *
 * - `{text, reasoning?, tokens?, cutOff?, usage?: {input, output, cached, cacheCreation, reasoning}}`
 * - `{answers}`, for TypeSafe
 * - `{status, message?, headers?}`, an error in the provider's own shape
 * - `{raw}`, sent as it is; `{hang: true}` or `{drop: true}`, which with `begin: true` send a first byte
 *
 * `env` holds every provider's address and key, except TYPESAFE_API_KEY, which would turn decisions on.
 */
export async function modelServer(script) {
  const requests = [];
  const listener = createServer(async (incoming, outgoing) => {
    const send = (status, body, headers) =>
      outgoing.writeHead(status, { 'content-type': 'application/json', ...headers }).end(body);
    const { url: path, headers } = incoming;
    const [protocol, format] = Object.entries(WIRE_FORMATS).find(([, each]) => each.path.test(path)) ?? [];
    if (!format) return send(404, '{}');

    const received = { protocol, path, headers, body: await json(incoming) };
    const request = { ...received, ...format.read(received) };
    const turn = requests.push(request) - 1;
    const scripted = Array.isArray(script) ? script[turn] : await script(request);
    const reply =
      typeof scripted === 'string' ? { text: scripted } : (scripted ?? { status: 418, message: 'unscripted' });

    if (reply.begin) await new Promise((sent) => outgoing.writeHead(200).write('{', sent));
    if (reply.hang) return;
    if (reply.drop) return incoming.socket.destroy();
    if (reply.raw !== undefined) return send(reply.status ?? 200, reply.raw, reply.headers);
    if (reply.status)
      return send(reply.status, JSON.stringify(format.error(reply.message ?? 'failed', reply.status)), reply.headers);
    send(200, JSON.stringify(format.reply({ ...reply, usage: { ...USAGE, ...reply.usage } }, request)));
  });
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void listener.close().closeAllConnections());
  const url = `http://127.0.0.1:${listener.address().port}`;
  return { url, requests, env: environmentFor(url) };
}
