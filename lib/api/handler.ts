import type { Context, Handler } from 'hono';
import { Refusal } from '../engine/refusal.ts';
import { newId } from '../host/crypto.ts';
import { errorCode } from '../host/files.ts';
import { authorize } from '../protocol/access/authorize.ts';
import { errorBody, STATUS_OF } from '../protocol/errors.ts';
import type { Caller } from '../service/access/caller.ts';
import type { Service } from '../service/service.ts';
import { StoreUnavailable } from '../store/unavailable.ts';
import { type OriginPolicy, readCredential } from './credential.ts';
import { readBody, readBytes, readIdempotency, readQuery } from './request.ts';
import { json, type Route } from './route.ts';

/** A finished call, for the log. It has no header, query or body, since those may be secret. */
export interface Answered {
  request_id: string;
  method: string;
  path: string;
  status: number;
  ms: number;
  actor?: string;
  kind?: string;
}

export interface ApiOptions extends OriginPolicy {
  /** Aborts when the server stops, which ends the calls that are only waiting. */
  stopping: AbortSignal;
  /** `fault` is an error that no caller is told of. */
  onAnswered(answered: Answered, fault?: unknown): void;
}

const REQUEST_ID = 'x-request-id';

/** A proxy's own id is kept, so that its log and ours can be joined. */
function readRequestId({ req }: Context): string {
  const given = req.header(REQUEST_ID);
  return given !== undefined && /^[\w.:-]{1,100}$/.test(given) ? given : newId();
}

export function refused(refusal: Refusal, headers: Record<string, string> = {}): Response {
  const status = STATUS_OF[refusal.kind];
  return json(errorBody(refusal), status, status === 401 ? { ...headers, 'www-authenticate': 'Bearer' } : headers);
}

function asRefusal(error: unknown, requestId: string): Refusal {
  if (error instanceof Refusal) return error;
  if (error instanceof RangeError && error.message === 'Invalid string length')
    return new Refusal('limit_exceeded', 'The reply would be over the limit of 512 MiB. Ask for less at a time.');
  if (errorCode(error) === 'ECONNRESET') return new Refusal('invalid_request', 'The request was cut off.');
  return new Refusal('internal', `The server failed. Its log says why, under the request id ${requestId}.`);
}

/** Turns routes into handlers: who calls, what they sent, and what came of it. */
export class Handlers {
  readonly #service: Service;
  readonly #options: ApiOptions;

  constructor(service: Service, options: ApiOptions) {
    this.#service = service;
    this.#options = options;
  }

  for(route: Route): Handler {
    const { directory, metrics, health } = this.#service;
    return async (context) => {
      const began = performance.now();
      const request_id = readRequestId(context);
      const headers = { [REQUEST_ID]: request_id };
      let [caller, refusal, fault]: [Caller?, Refusal?, unknown?] = [];
      let response: Response;
      try {
        const credential = readCredential(context, this.#options);
        caller = await (route.appends ? directory.identifyFromCache(credential) : directory.identify(credential));
        const result = await this.#call(route, caller, context);
        if (result instanceof Response) result.headers.set(REQUEST_ID, request_id);
        response = result instanceof Response ? result : json(result, route.status, headers);
      } catch (error) {
        refusal = asRefusal(error, request_id);
        if (refusal.kind === 'internal') fault = error;
        if (error instanceof StoreUnavailable) health.noteOutage(error);
        response = refused(refusal, headers);
      }
      const [{ method, path }, { status }, ms] = [context.req, response, performance.now() - began];
      metrics.noteCall(route.method, route.path, status, ms);
      this.#options.onAnswered(
        { request_id, method, path, status, ms, actor: caller?.actor.name, kind: refusal?.kind },
        fault,
      );
      return response;
    };
  }

  async #call(route: Route, caller: Caller, context: Context): Promise<unknown> {
    if (route.action) authorize(caller, route.action);
    const bytes = route.body && (await readBytes(context, route.bodyLimit));
    return route.handle({
      service: this.#service,
      caller,
      context,
      param: (name) => context.req.param(name) ?? '',
      query: route.query && readQuery(route.query, context),
      body: route.body && bytes && readBody(route.body, bytes),
      idempotency: route.appends && bytes && readIdempotency(context, bytes),
      signal: () => AbortSignal.any([context.req.raw.signal, this.#options.stopping]),
    });
  }
}
