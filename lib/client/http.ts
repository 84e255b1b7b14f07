import { request as httpRequest, type IncomingMessage } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { isObject } from '../format/values.ts';
import { errorCode } from '../host/files.ts';
import type { Page } from '../protocol/paging.ts';
import { AipError, errorOfKind, ServerError } from './errors.ts';

interface Limit {
  bytes: number;
  /** The message of the `limit_exceeded` error. */
  refusal: string;
}

export interface Request {
  query?: Record<string, string | number | undefined>;
  body?: unknown;
  /** With this, a POST is safe to send again, and is. */
  idempotencyKey?: string;
  signal?: AbortSignal;
  /** Gives up on a reply that is longer. The default is the most that can be parsed. */
  limit?: Limit;
  /** Takes the body of a reply that succeeds, in place of its being held in memory. */
  sink?(body: IncomingMessage): Promise<void>;
}

interface Response {
  status: number;
  headers: IncomingMessage['headers'];
  bytes: Buffer;
}

const RETRY_DELAYS_MS = [100, 400, 1_500];
const SILENCE_MS = 60_000;
/** A reply is parsed from one string, and V8 holds none longer than 512 MiB. */
const MOST_REPLY_MIB = 500;
/** With these, the request never left, and a person is better explanation at once. */
const NOT_SENT = new Set(['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN']);

/** One server's API. It is on node:http, because loading `fetch` would treble the time of a CLI call. */
export class Http {
  readonly server: string;
  readonly #token: string | undefined;

  constructor(server: string, token: string | undefined) {
    this.server = server;
    this.#token = token;
  }

  async json<Reply>(method: string, path: string, request: Request = {}): Promise<Reply> {
    return this.#parse(await this.#send(method, path, request));
  }

  async bytes(path: string, request: Request): Promise<Buffer> {
    return (await this.#send('GET', path, request)).bytes;
  }

  async page<Item>(path: string, query: Request['query']): Promise<Page<Item>> {
    const response = await this.#send('GET', path, { query });
    const link = /<([^>]*)>; rel="next"/.exec(String(response.headers.link))?.[1];
    return { items: this.#parse(response), next: link ? new URL(link, this.server).searchParams.get('cursor') : null };
  }

  /** Follows the pages of a list, up to `limit` items. */
  async list<Item>(path: string, query: Request['query'] = {}, limit = Number.POSITIVE_INFINITY): Promise<Item[]> {
    const items: Item[] = [];
    let cursor: string | undefined;
    do {
      const page: Page<Item> = await this.page(path, {
        ...query,
        cursor,
        limit: Math.min(limit - items.length, 1_000),
      });
      items.push(...page.items);
      cursor = page.next ?? undefined;
    } while (cursor !== undefined && items.length < limit);
    return items;
  }

  async #send(method: string, path: string, request: Request): Promise<Response> {
    const repeatable = (method === 'GET' && !request.sink) || request.idempotencyKey !== undefined;
    for (let attempt = 0; ; attempt++) {
      const delay = repeatable ? RETRY_DELAYS_MS[attempt] : undefined;
      let response: Response | undefined;
      try {
        response = await this.#sendOnce(method, path, request);
      } catch (error) {
        request.signal?.throwIfAborted();
        if (error instanceof AipError) throw error;
        const code = errorCode(error) ?? '';
        if (delay === undefined || code === 'ETIMEDOUT' || (attempt === 0 && NOT_SENT.has(code)))
          throw this.#unreachable(error);
      }
      if (response && response.status < 300) return response;
      if (response && (delay === undefined || ![502, 503, 504].includes(response.status)))
        throw this.#refusal(response);
      await sleep(delay);
    }
  }

  async #sendOnce(
    method: string,
    path: string,
    { query = {}, body, idempotencyKey, signal, sink, limit = this.#defaultLimit(path) }: Request,
  ): Promise<Response> {
    const url = new URL(this.server + path);
    for (const [key, value] of Object.entries(query)) if (value !== undefined) url.searchParams.set(key, String(value));
    const text = body === undefined ? undefined : JSON.stringify(body);
    const headers = {
      host: url.host,
      ...(this.#token && { authorization: `Bearer ${this.#token}` }),
      ...(text && { 'content-type': 'application/json', 'content-length': Buffer.byteLength(text) }),
      ...(idempotencyKey && { 'idempotency-key': idempotencyKey }),
    };
    // A server listens on 127.0.0.1. The name may resolve to ::1, where another user could be listening on that port.
    const address = url.protocol === 'http:' && url.hostname === 'localhost' ? { hostname: '127.0.0.1' } : {};
    const send = url.protocol === 'https:' ? (await import('node:https')).request : httpRequest;
    return new Promise((resolve, reject) => {
      const outgoing = send(url, { ...address, method, headers, signal, timeout: SILENCE_MS }, (incoming) => {
        const head = { status: incoming.statusCode ?? 0, headers: incoming.headers };
        if (sink && head.status < 300)
          return sink(incoming).then(() => resolve({ ...head, bytes: Buffer.alloc(0) }), reject);
        const chunks: Buffer[] = [];
        let size = 0;
        incoming.on('error', reject).on('data', (chunk: Buffer) => {
          size += chunk.length;
          if (size > limit.bytes) incoming.destroy(new ServerError('limit_exceeded', limit.refusal));
          else chunks.push(chunk);
        });
        incoming.on('end', () => resolve({ ...head, bytes: Buffer.concat(chunks) }));
      });
      outgoing.on('timeout', () =>
        outgoing.destroy(Object.assign(new Error(`it was silent for ${SILENCE_MS / 1000} s`), { code: 'ETIMEDOUT' })),
      );
      outgoing.on('error', reject).end(text);
    });
  }

  #defaultLimit(path: string): Limit {
    return {
      bytes: MOST_REPLY_MIB * 2 ** 20,
      refusal: `The reply of ${this.server}${path} is over ${MOST_REPLY_MIB} MiB, which is more than this client can read at once. A run of that size can be read with \`aip audit export\`.`,
    };
  }

  #parse<Reply>(response: Response): Reply {
    try {
      return JSON.parse(response.bytes.toString());
    } catch {
      throw this.#badReply(response);
    }
  }

  #refusal(response: Response): AipError {
    const body = this.#parse<unknown>(response);
    if (!isObject(body) || !isObject(body.error) || typeof body.error.kind !== 'string')
      return this.#badReply(response);
    const { kind, message, ...detail } = body.error;
    const explanation =
      kind === 'missing_token'
        ? `${this.server} needs a token. Set one with \`aip config --token TOKEN\`, or AIP_TOKEN.`
        : message;
    return errorOfKind(String(kind), String(explanation), detail);
  }

  #badReply({ status, headers }: Response): AipError {
    const hint = headers.location ? `It redirects to ${headers.location}.` : 'Is the address right?';
    return new ServerError('bad_reply', `${this.server} answered ${status}, and not as an AIP server does. ${hint}`, {
      status,
    });
  }

  #unreachable(cause: unknown): AipError {
    const why =
      errorCode(cause) === 'ECONNREFUSED'
        ? 'nothing is listening there. `aip server` starts a server'
        : (cause as Error).message;
    return new ServerError('unreachable', `Cannot reach ${this.server}: ${why}.`, {}, { cause });
  }
}

/** A path whose inserted values stay single parts of it, whatever they hold. */
export const route = (parts: TemplateStringsArray, ...values: string[]): string =>
  String.raw(
    parts,
    ...values.map((value) => (/^\.{0,2}$/.test(value) ? `%20${value}` : encodeURIComponent(value.toWellFormed()))),
  );
