import type { Env } from '../host/paths.ts';
import { KEY_VARIABLES } from './providers.ts';

/** A key is kept under this service, with its variable's name as the account. */
const KEYCHAIN_SERVICE = 'aip';

export interface FoundKey {
  value: string;
  source: 'environment' | 'keychain';
}

async function fromKeychain(variable: string): Promise<string | undefined> {
  try {
    const { AsyncEntry } = await import('@napi-rs/keyring');
    return (await new AsyncEntry(KEYCHAIN_SERVICE, variable).getPassword())?.trim();
  } catch {
    // Servers and containers have no keychain, which is the same as an empty one.
    return undefined;
  }
}

/** `AIP_KEYCHAIN=off` leaves the keychain alone, for machines where asking it would open a dialog. */
export async function findKey(variable: string, env: Env): Promise<FoundKey | undefined> {
  const set = env[variable]?.trim();
  if (set) return { value: set, source: 'environment' };
  const kept = env.AIP_KEYCHAIN === 'off' ? undefined : await fromKeychain(variable);
  return kept ? { value: kept, source: 'keychain' } : undefined;
}

/** Where each provider's key would come from, without the keys themselves. */
export const keySources = (env: Env): Promise<{ variable: string; source?: FoundKey['source'] }[]> =>
  Promise.all(KEY_VARIABLES.map(async (variable) => ({ variable, source: (await findKey(variable, env))?.source })));
