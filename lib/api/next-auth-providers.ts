import type { AuthOptions, User } from 'next-auth';
import Credentials from 'next-auth/providers/credentials';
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

export function providersFor({ service: { sessions } }: Mounted): AuthOptions['providers'] {
  return [
    Credentials({
      id: 'link',
      credentials: { code: {} },
      authorize: (given) => opened(sessions.redeemLink(String(given?.code))),
    }),
  ];
}
