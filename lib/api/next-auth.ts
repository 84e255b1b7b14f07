import type { NextRequest } from 'next/server';
import NextAuth, { type AuthOptions } from 'next-auth';
import { decode, encode } from 'next-auth/jwt';
import { SESSION_SECONDS } from '../service/access/sessions.ts';
import { mounted } from './mounted.ts';
import { providersFor } from './next-auth-providers.ts';
import { SECURE_SESSION_COOKIE, SESSION_COOKIE } from './session-cookie.ts';

const SIGN_IN_PAGE = '/console/sign-in';

// next-auth's only switch for "use the address that the browser asked for". NEXTAUTH_URL, if set, still wins.
process.env.AUTH_TRUST_HOST ??= 'true';

/** Sessions live in the store. next-auth runs the ways in, and carries the session's secret as its token's `sub`. */
function optionsFor(secure: boolean): AuthOptions {
  const { service, secret, oidc } = mounted();
  return {
    secret,
    providers: providersFor(mounted()),
    pages: { signIn: SIGN_IN_PAGE, error: SIGN_IN_PAGE },
    session: { strategy: 'jwt', maxAge: SESSION_SECONDS },
    useSecureCookies: secure,
    cookies: {
      sessionToken: {
        name: secure ? SECURE_SESSION_COOKIE : SESSION_COOKIE,
        options: { httpOnly: true, sameSite: 'lax', path: '/', secure },
      },
    },
    // Only the session has no salt. The API reads it bare, without loading next-auth.
    jwt: {
      encode: (params) => (params.salt ? encode(params) : (params.token?.sub ?? '')),
      decode: (params) => (params.salt ? decode(params) : { sub: params.token }),
    },
    callbacks: {
      async jwt({ token, user, account }) {
        if (!oidc || account?.provider !== 'oidc') return token;
        return {
          sub: await service.sessions.signInWithOidc({ issuer: oidc.issuer, subject: user.id, name: user.name }),
        };
      },
      async session({ session, token }) {
        const { actor } = await service.directory.identify({ kind: 'session', secret: token.sub ?? '' });
        return { ...session, user: { name: actor.name } };
      },
    },
    events: { signOut: ({ token }) => service.sessions.signOut(token.sub ?? '') },
  };
}

function handle(request: NextRequest, context: { params: Promise<{ nextauth: string[] }> }): Promise<Response> {
  return NextAuth(request, context, optionsFor(request.headers.get('x-forwarded-proto') === 'https'));
}

export { handle as GET, handle as POST };
