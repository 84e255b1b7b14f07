import { Refusal } from '../engine/refusal.ts';
import type { Neo4jSettings } from './neo4j/graph.ts';
import type { Store } from './store.ts';

export type Backend = { kind: 'filesystem'; root: string } | ({ kind: 'neo4j' } & Neo4jSettings);

export const describeBackend = (backend: Backend): string =>
  backend.kind === 'neo4j'
    ? `neo4j at ${backend.uri}${backend.database ? `, database ${backend.database}` : ''}`
    : `filesystem at ${backend.root}`;

/** Only the backend in use is loaded. */
export async function openStore(backend: Backend, { mayMigrate = true } = {}): Promise<Store> {
  try {
    if (backend.kind === 'neo4j')
      return await (await import('./neo4j/neo4j-store.ts')).Neo4jStore.open(backend, mayMigrate);
    return new (await import('./sqlite/sqlite-store.ts')).SqliteStore(backend.root);
  } catch (error) {
    throw new Refusal(
      'unavailable',
      `The store (${describeBackend(backend)}) cannot be opened. ${(error as Error).message}`,
    );
  }
}
