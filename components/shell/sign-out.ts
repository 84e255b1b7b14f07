import { links } from './links.ts';

export async function signOut(): Promise<void> {
  await (await import('next-auth/react')).signOut({ callbackUrl: links.signIn() });
}
