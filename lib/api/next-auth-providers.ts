import type { AuthOptions, User } from 'next-auth';
import Credentials from 'next-auth/providers/credentials';
import type { OAuthConfig } from 'next-auth/providers/oauth';
import type { Mounted } from './mounted.ts';

/** next-auth hands a thrown message to the browser, so only a refusal's may pass. */
async function opened(session: Promise<string>): Promise<User> {
  try {
    return { id: await session };
  } catch (error) {
    // Next bundles its own copy of the class, so `instanceof` would miss it.
    if (error instanceof Error && 'kind' in error) throw error;
    console.error(error);
    throw new Error('The server failed. Its log says why.');
  }
}

interface Claims {
  sub: string;
  preferred_username?: string;
  email?: string;
  name?: string;
}

function oidcProvider({ issuer, client_id, client_secret, name }: NonNullable<Mounted['oidc']>): OAuthConfig<Claims> {
  return {
    id: 'oidc',
    type: 'oauth',
    name,
    wellKnown: `${issuer.replace(/\/$/, '')}/.well-known/openid-configuration`,
    clientId: client_id,
    clientSecret: client_secret,
    authorization: { params: { scope: 'openid profile email' } },
    idToken: true,
    checks: ['pkce', 'state', 'nonce'],
    // Many providers keep names out of the ID token. This call checks that its answer is about the same subject.
    userinfo: { request: ({ client, tokens }) => client.userinfo(tokens as Parameters<typeof client.userinfo>[0]) },
    profile: (claims) => ({ id: claims.sub, name: claims.preferred_username ?? claims.email ?? claims.name }),
  };
}

/** A credentials provider gives a session's secret as its user's id. OIDC gives the subject. */
export function providersFor({ service: { sessions }, oidc }: Mounted): AuthOptions['providers'] {
  return [
    Credentials({
      id: 'link',
      credentials: { code: {} },
      authorize: (given) => opened(sessions.redeemLink(String(given?.code ?? ''))),
    }),
    Credentials({
      id: 'password',
      credentials: { name: {}, password: {} },
      authorize: (given) =>
        opened(sessions.signInWithPassword(String(given?.name ?? ''), String(given?.password ?? ''))),
    }),
    ...(oidc ? [oidcProvider(oidc)] : []),
  ];
}
