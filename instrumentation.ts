/** Under `next dev` and `next start`, opens the store. Under `aip server` it is open already. */
export async function register(): Promise<void> {
  if (process.env.NEXT_RUNTIME !== 'nodejs') return;
  const { isMounted } = await import('./lib/api/mounted.ts');
  if (!isMounted()) await (await import('./lib/server/under-next.ts')).openUnderNext();
}
