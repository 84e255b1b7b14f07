import { onTestFinished } from 'vitest';
import { scratch } from '../../lib/host/testing/scratch.ts';
import { loadConfig } from '../../lib/server/config.ts';
import { startServer } from '../../lib/server/server.ts';
import { freshBackend } from '../../lib/store/testing/fresh-store.ts';
import { INPUT, triage } from './procedures.ts';

export const OWNER_TOKEN = 'owner-token';

export const upload = (files, modes = {}) => ({
  files: Object.entries(files).map(([path, content]) => ({
    path,
    bytes_b64: Buffer.from(content).toString('base64'),
    mode: modes[path],
  })),
});

/** Calls to one server with one token, or none. Each gives `{status, body, headers}`. */
export function callsTo(url, token) {
  async function call(method, path, body, headers = {}) {
    const response = await fetch(url + path, {
      method,
      body: typeof body === 'object' ? JSON.stringify(body) : body,
      headers: { ...(token && { authorization: `Bearer ${token}` }), ...headers },
    });
    const isStream = response.headers.get('content-type') === 'text/event-stream';
    const bytes = Buffer.from(isStream ? ((await response.body?.cancel()) ?? []) : await response.arrayBuffer());
    const isJson = bytes.length > 0 && response.headers.get('content-type') === 'application/json';
    return { status: response.status, headers: response.headers, body: isJson ? JSON.parse(bytes.toString()) : bytes };
  }
  async function must(method, path, body) {
    const reply = await call(method, path, body);
    if (reply.status >= 300) throw new Error(`${method} ${path}: ${JSON.stringify(reply.body)}`);
    return reply.body;
  }
  const api = {
    url,
    token,
    call,
    must,
    get: (path) => must('GET', path),
    publish: (files = triage()) => must('POST', '/catalog', upload(files)),
    start: (rest = {}) => must('POST', '/runs', { name: 'demo', input: INPUT, ...rest }),
    tryAnswer: ({ run_id, version }, answer, rest = {}) =>
      call('POST', `/runs/${run_id}/result`, { version, answer, ...rest }),
    answer: ({ run_id, version }, answer, rest = {}) =>
      must('POST', `/runs/${run_id}/result`, { version, answer, ...rest }),
    logOf: async ({ run_id }) => (await api.get(`/runs/${run_id}/log`)).map(({ type, step }) => `${type} ${step}`),
    /** Adds a principal, and gives its calls. */
    async user(name, scopes, kind = 'user') {
      await must('POST', '/access/users', { name, scopes, kind });
      const made = await must('POST', '/access/tokens', { principal: name });
      return { ...callsTo(url, made.token), tokenId: made.id };
    },
  };
  return api;
}

export const flagsOf = ({ kind, ...backend }) => ({ backend: kind, ...backend });

/** A real server on loopback, with a clock that the test can move, and the owner's calls to it. */
export async function serve({ backend, flags = {}, env = {}, config, time } = {}) {
  const stored = backend ?? (await freshBackend());
  const all = {
    ...flagsOf(stored),
    port: '0',
    token: OWNER_TOKEN,
    'log-level': 'error',
    config: config ?? '/dev/null',
    'env-file': '/dev/null',
    ...flags,
  };
  let skew = 0;
  let frozen = time;
  const server = await startServer(
    loadConfig(all, { AIP_CONFIG: `${scratch()}/config.json`, ...env }),
    () => (frozen ?? Date.now()) + skew,
  );
  let closing;
  const close = () => {
    closing ??= server.close();
    return closing;
  };
  onTestFinished(close);
  return {
    ...callsTo(server.url, OWNER_TOKEN),
    backend: stored,
    /** Stops the clock at a time, or with nothing lets it go on. */
    setTime(time) {
      frozen = time;
    },
    service: server.service,
    close,
    async pass(seconds) {
      skew += seconds * 1000;
      await server.service.dispatcher.dispatch();
    },
  };
}

export const kindOf = ({ status, body }) => `${status} ${body.error?.kind ?? 'ok'}`;
