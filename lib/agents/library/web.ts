import * as z from 'zod';
import { quote } from '../../format/wording.ts';
import { fail, reading } from '../errors.ts';
import { parseLooseJson } from '../syntax/json.ts';
import { count, flag, record, settings, text, texts, toJson } from '../values.ts';
import { request } from '../workspace/fetch.ts';
import { type ApiModule, define, type Scope } from './define.ts';

const UA_AIPACK = 'aipack';
const UA_BROWSER =
  'Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36';
const MOST_REPLY_BYTES = 256 * 1024 * 1024;

const options = settings({
  headers: record(z.record(z.string(), texts)).nullish(),
  user_agent: z.union([z.string(), z.boolean()]).nullish(),
  redirect_limit: count.nullish(),
  parse: flag,
});

async function send(url: string, given: z.output<typeof options>, { signal }: Scope, data?: unknown): Promise<object> {
  const headers = new Headers();
  for (const [name, values] of Object.entries(given.headers ?? {})) {
    // The platform's own message would quote the value, which may be a key.
    if (values.some((value) => /[^\t -~\x80-\xff]/.test(value.trim())))
      fail(`the header ${quote(name)} holds a character that a header cannot`);
    for (const value of values) headers.append(name, value);
  }
  if (typeof given.user_agent === 'string') headers.set('user-agent', given.user_agent);
  if (!headers.has('user-agent')) headers.set('user-agent', given.user_agent === false ? '' : UA_AIPACK);
  // "plain/text" is what AIPACK sends.
  if (data !== undefined && !headers.has('content-type'))
    headers.set('content-type', typeof data === 'string' ? 'plain/text' : 'application/json');

  const body = data === undefined || typeof data === 'string' ? data : toJson(data);
  const redirects = given.redirect_limit ?? undefined;
  const {
    response,
    bytes,
    url: reached,
  } = await request({ url, headers, body, redirects, signal, mostBytes: MOST_REPLY_BYTES });
  const content_type = response.headers.get('content-type') ?? undefined;
  const [, charset] = /charset="?([\w-]+)/i.exec(content_type ?? '') ?? [];
  const content = new TextDecoder(charset).decode(bytes);
  const isJson = given.parse && content_type?.startsWith('application/json');
  return {
    success: response.ok,
    status: response.status,
    url: reached,
    content: isJson ? reading('the reply', () => parseLooseJson(content)) : content,
    content_type,
    headers: Object.fromEntries([...response.headers.keys()].map((name) => [name, response.headers.get(name)])),
    error: response.ok ? undefined : `The server answered ${response.status} ${response.statusText}`.trim(),
  };
}

const urlOf = (given: string, base?: string): URL =>
  URL.parse(given, base) ?? fail(`${quote(base ?? given)} is not a URL`);

function partsOf(url: URL): object {
  return {
    scheme: url.protocol.slice(0, -1),
    host: url.hostname || undefined,
    port: url.port ? Number(url.port) : undefined,
    path: url.pathname,
    query: url.search ? Object.fromEntries(url.searchParams) : undefined,
    fragment: url.hash.slice(1) || undefined,
    username: url.username,
    password: url.password || undefined,
    url: url.href,
    page_url: url.href.replace(/[?#].*/, ''),
  };
}

export const web: ApiModule = {
  UA_AIPACK,
  UA_BROWSER,
  get: define({ url: text, options }, ({ url, options }, scope) => send(url, options, scope)),
  post: define(
    { url: text, data: z.union([z.string(), z.array(z.unknown()), z.record(z.string(), z.unknown())]), options },
    ({ url, data, options }, scope) => send(url, options, scope, data),
  ),
  parse_url: define({ url: text.nullish() }, ({ url }) => (typeof url === 'string' ? partsOf(urlOf(url)) : undefined)),
  resolve_href: define({ href: text.nullish(), base: text }, ({ href, base }) =>
    typeof href === 'string' ? urlOf(href, base).href : undefined,
  ),
};
