import type { Hono } from 'hono';
import type { Service } from '../service/service.ts';

export interface Mounted {
  api: Hono;
  service: Service;
  /** The store's secret, the same for every server on it. */
  secret: string;
  /** The provider that people may sign in with, if one is set. */
  oidc?: { issuer: string; client_id: string; client_secret: string; name: string };
}

/** Next bundles its routes apart from the server that opened the store. They meet on globalThis. */
const KEY = Symbol.for('aip.mounted');
const shared = globalThis as { [KEY]?: Mounted };

export const isMounted = (): boolean => shared[KEY] !== undefined;

export function mount(mounted: Mounted): void {
  shared[KEY] = mounted;
}

export function mounted(): Mounted {
  const found = shared[KEY];
  if (!found) throw new Error('No store is open: instrumentation.ts has not run');
  return found;
}
