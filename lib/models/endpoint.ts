import type { Env } from '../host/paths.ts';
import { findKey } from './keys.ts';
import { ModelError } from './model-error.ts';
import type { Provider } from './providers.ts';

export interface Endpoint {
  /** With no slash at its end. */
  baseUrl: string;
  key?: string;
}

export async function resolveEndpoint(provider: Provider, env: Env): Promise<Endpoint> {
  const { baseUrlVariable, keyVariable, keyOptional } = provider;
  const url = URL.parse(env[baseUrlVariable]?.trim() || provider.baseUrl || '');
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new ModelError(
      `Set ${baseUrlVariable} to the provider's address, such as http://localhost:8080/v1, with no user or password.`,
    );
  }
  const key = keyVariable && (await findKey(keyVariable, env))?.value;
  if (keyVariable && !key && !keyOptional) throw new ModelError(`${provider.title} needs a key. Set ${keyVariable}.`);
  if (key && !/^[!-~]+$/.test(key)) throw new ModelError(`${keyVariable} must be printable ASCII, with no spaces.`);
  return { baseUrl: url.origin + url.pathname.replace(/\/+$/, ''), key };
}
