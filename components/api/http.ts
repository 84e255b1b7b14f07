import { Refusal } from '@/lib/engine/refusal.ts';
import type { ErrorBody } from '@/lib/protocol/errors.ts';
import type { Page } from '@/lib/protocol/paging.ts';

export type Params = Record<string, string | number | null | undefined>;

/** Blank parameters are left out. */
export function withParams(path: string, params: Params = {}): string {
  const given = Object.entries(params).flatMap(([key, value]) => (value || value === 0 ? [[key, String(value)]] : []));
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path;
}

/** A template tag that escapes each value as one part of a path. */
export const path = (parts: TemplateStringsArray, ...values: string[]): string =>
  String.raw(parts, ...values.map(encodeURIComponent));

export const isRefusal = (error: unknown, kind: Refusal['kind']): error is Refusal =>
  error instanceof Refusal && error.kind === kind;

/** Every failure comes out as a Refusal, whose message is fit to show. */
export async function request(url: string, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, init).catch(() => {
    throw new Refusal('unavailable', 'The server cannot be reached.');
  });
  if (response.ok) return response;
  const body: Partial<ErrorBody> | null = await response.json().catch(() => null);
  if (!body?.error) throw new Refusal('unavailable', `The server answered ${response.status}.`);
  const { kind, message, ...detail } = body.error;
  throw new Refusal(kind, message, detail);
}

export const get = async <Reply>(url: string, params?: Params): Promise<Reply> =>
  (await request(withParams(url, params))).json();

export async function getPage<Item>(url: string, params?: Params): Promise<Page<Item>> {
  const response = await request(withParams(url, params));
  const next = /<([^>]+)>; rel="next"/.exec(response.headers.get('link') ?? '')?.[1];
  return { items: await response.json(), next: next ? new URL(next, location.href).searchParams.get('cursor') : null };
}

export async function getAll<Item>(url: string, params?: Params): Promise<Item[]> {
  const { items, next } = await getPage<Item>(url, params);
  return next ? [...items, ...(await getAll<Item>(url, { ...params, cursor: next }))] : items;
}

export async function send<Reply>(method: string, url: string, body: object = {}, headers?: object): Promise<Reply> {
  const init = { method, body: JSON.stringify(body), headers: { 'content-type': 'application/json', ...headers } };
  return (await request(url, init)).json();
}

const unanswered = new Map<string, string>();

/** A call that got no answer keeps its Idempotency-Key, so that sending it again cannot act twice. */
export async function postOnce<Reply>(url: string, body: object): Promise<Reply> {
  const call = url + JSON.stringify(body);
  // `randomUUID` is missing on plain HTTP, away from localhost.
  const key = unanswered.get(call) ?? crypto.getRandomValues(new Uint32Array(4)).join('-');
  unanswered.delete(call);
  try {
    return await send('POST', url, body, { 'idempotency-key': key });
  } catch (error) {
    if (!(error instanceof Refusal) || error.kind === 'unavailable') unanswered.set(call, key);
    throw error;
  }
}
