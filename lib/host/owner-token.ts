import path from 'node:path';
import { readIfPresent } from './files.ts';
import { configDir, type Env } from './paths.ts';

export const isLoopback = (host: string): boolean => /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i.test(host);

/** Names under which a client reaches a listener on the default address, or on all of them. */
const THIS_MACHINE = /^(localhost|127\.0\.0\.1|0\.0\.0\.0|\[?::1?\]?)$/i;

/** Where a server that was given no token keeps the one that it made: one file for each address. */
export function ownerTokenFile(host: string, port: number | string, env: Env): string {
  const name = THIS_MACHINE.test(host) ? 'localhost' : encodeURIComponent(host.replace(/[[\]]/g, '').toLowerCase());
  return path.join(configDir(env), 'owner-tokens', `${name}-${port}`);
}

export const readOwnerToken = (file: string): string | undefined => readIfPresent(file)?.toString().trim() || undefined;
