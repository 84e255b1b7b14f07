import type { Context } from 'hono';
import { getCookie } from 'hono/cookie';
import { Refusal } from '../engine/refusal.ts';
import { isLoopback } from '../host/owner-token.ts';
import type { Credential } from '../service/access/caller.ts';
import { BUILT_IN } from '../service/access/identities.ts';
import { SECURE_SESSION_COOKIE, SESSION_COOKIE } from './session-cookie.ts';

export interface OriginPolicy {
  /** A caller on this machine with no token is the owner. */
  localhostOpen: boolean;
  allowOrigins: readonly string[];
}

export function readCredential(context: Context, policy: OriginPolicy): Credential {
  const { req } = context;
  const authorization = req.header('authorization');
  if (authorization !== undefined) {
    const secret = /^Bearer +(\S+)$/i.exec(authorization)?.[1];
    if (!secret) throw new Refusal('invalid_token', 'The Authorization header must be "Bearer <token>".');
    return { kind: 'token', secret };
  }
  if (policy.localhostOpen && isFromThisMachine(context, policy)) return { kind: 'trusted', ...BUILT_IN.token };

  const session = getCookie(context, SECURE_SESSION_COOKIE) ?? getCookie(context, SESSION_COOKIE);
  if (!session) {
    throw new Refusal(
      'missing_token',
      'This server needs a token: send "Authorization: Bearer <token>". Where it was started, `aip token show` prints one.',
    );
  }
  // SameSite does not tell one port of a host from another, so a write must also prove where its page came from.
  if (req.method !== 'GET' && req.method !== 'HEAD' && !isSameOrigin(context)) {
    throw new Refusal('forbidden', "A console session can change things only from the console's own pages.");
  }
  return { kind: 'session', secret: session };
}

function isSameOrigin({ req }: Context): boolean {
  const site = req.header('sec-fetch-site');
  if (site) return site === 'same-origin';
  return URL.parse(req.header('origin') ?? '')?.host === (req.header('x-forwarded-host') ?? req.header('host') ?? '');
}

/** A loopback peer may be a proxy, or a browser showing another site's page under a rebound name. */
function isFromThisMachine(context: Context, { allowOrigins }: OriginPolicy): boolean {
  const { req } = context;
  const origin = req.header('origin');
  const proxied = ['forwarded', 'x-forwarded-for', 'x-forwarded-host', 'x-real-ip'].some((name) => req.header(name));
  const host = URL.parse(`http://${req.header('host')}`)?.hostname ?? '';
  return (
    !proxied && isLoopback(host) && (origin === undefined || allowOrigins.includes(origin) || isSameOrigin(context))
  );
}
