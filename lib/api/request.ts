import type { Context } from 'hono';
import type * as z from 'zod';
import { Refusal } from '../engine/refusal.ts';
import { parseJson } from '../engine/values/json.ts';
import { checkBulk } from '../engine/values/json-bulk.ts';
import { inMib, LIMITS } from '../format/limits.ts';
import { describeFaults } from '../format/read/schema-faults.ts';
import { sha256 } from '../host/crypto.ts';
import { readAtMost } from '../host/read-at-most.ts';
import type { Idempotency } from '../service/runs/commit.ts';
import type { Route } from './route.ts';

/** The engine holds the value itself to its limit. This leaves room for the rest of the request. */
const VALUE_BODY_LIMIT = {
  bytes: LIMITS.valueBytes + 1024 * 1024,
  refusal: `The request is over the limit of ${inMib(LIMITS.valueBytes)}.`,
};
const MOST_FAULTS_NAMED = 10;
const LONGEST_KEY = 255;

function checked<Value>(schema: z.ZodType<Value>, input: unknown, what: string): Value {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  const faults = describeFaults(parsed.error, input).slice(0, MOST_FAULTS_NAMED);
  const keys = (missing: true | undefined): string[] => [
    ...new Set(faults.filter((fault) => fault.missing === missing).flatMap(({ path }) => path.slice(0, 1).map(String))),
  ];
  const message = `${what} is not valid. ${faults.map((fault) => fault.message).join(' ')}`;
  throw new Refusal('invalid_request', message, { missing: keys(true), invalid: keys(undefined) });
}

export async function readBytes({ req }: Context, limit: Route['bodyLimit'] = VALUE_BODY_LIMIT): Promise<Uint8Array> {
  const declared = req.header('content-length');
  if (Number(declared) > limit.bytes) throw new Refusal('limit_exceeded', limit.refusal);
  if (declared !== undefined) return new Uint8Array(await req.raw.arrayBuffer());

  const bytes = await readAtMost((req.raw.body ?? []) as AsyncIterable<Uint8Array>, limit.bytes);
  if (!bytes) throw new Refusal('limit_exceeded', limit.refusal);
  return bytes;
}

export function readBody<Body>(schema: z.ZodType<Body>, bytes: Uint8Array): Body {
  checkBulk(bytes, 'The request');
  return checked(schema, bytes.length > 0 ? parseJson(bytes, 'The request', 'invalid_request') : {}, 'The request');
}

/** An empty parameter, as a form sends for a filter left blank, is no parameter. */
export function readQuery<Query>(schema: z.ZodType<Query>, { req }: Context): Query {
  const given = Object.entries(req.query()).filter(([key, value]) => value !== '' || key === 'q');
  return checked(schema, Object.fromEntries(given), 'The query string');
}

export function readIdempotency({ req }: Context, body: Uint8Array): Idempotency | undefined {
  const key = req.header('idempotency-key');
  if (key === undefined) return undefined;
  if (key === '' || key.length > LONGEST_KEY) {
    throw new Refusal('invalid_request', `An Idempotency-Key has 1 to ${LONGEST_KEY} characters.`, {
      invalid: ['Idempotency-Key'],
    });
  }
  return { key, fingerprint: sha256(`${req.path}\n${sha256(body)}`) };
}
