import type { Context } from 'hono';
import type * as z from 'zod';
import type { ScopeAction } from '../protocol/access/authorize.ts';
import type { Page } from '../protocol/paging.ts';
import type { Caller } from '../service/access/caller.ts';
import type { Idempotency } from '../service/runs/commit.ts';
import type { Service } from '../service/service.ts';

export interface Call<Query, Body> {
  service: Service;
  caller: Caller;
  param(name: string): string;
  query: Query;
  body: Body;
  idempotency?: Idempotency;
  /** Aborts when the client leaves or the server stops. */
  signal(): AbortSignal;
  context: Context;
}

/** One endpoint. Its schemas check requests and describe it; who may call it is for the service to say. */
export interface Route<Query = unknown, Body = unknown> {
  method: 'GET' | 'POST' | 'PUT' | 'DELETE';
  path: string;
  summary: string;
  query?: z.ZodType<Query>;
  body?: z.ZodType<Body>;
  reply?: z.ZodType;
  status?: 201;
  /** Where that of an input or an answer is too little. */
  bodyLimit?: { bytes: number; refusal: string };
  /** Also checked before the body is read, where that may be large. */
  action?: ScopeAction;
  /** It adds to a run's log: it takes an Idempotency-Key, and its caller is checked inside the write. */
  appends?: true;
  /** Its reply is server-sent events. */
  streams?: true;
  /** Gives a Response, or a value to send as JSON. */
  handle(call: Call<Query, Body>): Promise<unknown>;
}

export const route = <Query = undefined, Body = undefined>(definition: Route<Query, Body>): Route =>
  definition as Route;

export const json = (value: unknown, status = 200, headers?: Record<string, string>): Response =>
  new Response(JSON.stringify(value), { status, headers: { 'content-type': 'application/json', ...headers } });

/** The header that leads to a list's next page, if it has one. */
export function nextPageLink(next: string | null, context: Context): Record<string, string> {
  if (next === null) return {};
  const url = new URL(context.req.url);
  url.searchParams.set('cursor', next);
  return { link: `<${url.pathname}${url.search}>; rel="next"` };
}

export const paged = ({ items, next }: Page<unknown>, context: Context): Response =>
  json(items, 200, nextPageLink(next, context));
