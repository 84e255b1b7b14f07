import { Refusal } from '../engine/refusal.ts';
import type { Store } from '../store/store.ts';
import type { ServerConfig } from './config.ts';

export async function openStore(backend: ServerConfig['backend']): Promise<Store> {
  if (backend.kind === 'neo4j') throw new Refusal('unavailable', 'This release has only the filesystem backend.');
  const { SqliteStore } = await import('../store/sqlite/sqlite-store.ts');
  try {
    return new SqliteStore(backend.root);
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Refusal('unavailable', `The store in ${backend.root} cannot be opened: ${(error as Error).message}.`);
  }
}

export const describeBackend = ({ kind, root, uri }: ServerConfig['backend']): string =>
  `${kind} at ${kind === 'neo4j' ? uri : root}`;
