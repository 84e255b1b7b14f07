import { inMib } from '../../format/limits.ts';
import { quote } from '../../format/wording.ts';
import { errorCode } from '../../host/files.ts';
import { readAtMost } from '../../host/read-at-most.ts';
import { fail, messageOf } from '../errors.ts';

export interface WebRequest {
  url: string;
  headers?: Headers;
  /** Makes it a POST. */
  body?: string;
  redirects?: number;
  mostBytes: number;
  signal: AbortSignal;
}

export interface WebReply {
  /** After any redirects. */
  url: string;
  response: Response;
  bytes: Buffer;
}

/** These say nothing secret, so only they follow a redirect to another site. */
const PUBLIC_HEADERS = /^(user-agent|accept|accept-language|content-type)$/;

async function bodyOf({ body }: Response, mostBytes: number): Promise<Buffer> {
  const bytes = await readAtMost((body ?? []) as AsyncIterable<Uint8Array>, mostBytes);
  return bytes ?? fail(`the reply is over the limit of ${inMib(mostBytes)}`);
}

/** Any status is a reply. It fails only where there is none. */
export async function request(given: WebRequest): Promise<WebReply> {
  const { headers, body, redirects = 5, mostBytes, signal } = given;
  const url = URL.parse(given.url);
  if (!url || !/^https?:$/.test(url.protocol)) return fail(`${quote(given.url)} is not an http or https address`);
  const unanswered = (error: Error): never =>
    fail(`the request to ${url.origin} failed: ${errorCode(error.cause) ?? messageOf(error.cause ?? error)}`);

  const method = body === undefined ? 'GET' : 'POST';
  const response = await fetch(url, { method, headers, body, signal, redirect: 'manual' }).catch(unanswered);
  const location = [301, 302, 303, 307, 308].includes(response.status) && response.headers.get('location');
  if (!location) return { url: url.href, response, bytes: await bodyOf(response, mostBytes).catch(unanswered) };

  await response.body?.cancel();
  if (redirects === 0) fail(`${url.origin} redirects more often than the limit allows`);
  const next = new URL(location, url);
  const kept = [...(headers ?? [])].filter(([name]) => next.origin === url.origin || PUBLIC_HEADERS.test(name));
  const resent = response.status >= 307 ? body : undefined;
  return request({ ...given, url: next.href, headers: new Headers(kept), body: resent, redirects: redirects - 1 });
}
