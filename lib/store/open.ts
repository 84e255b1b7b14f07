import { Refusal } from '../engine/refusal.ts';
import { errorCode } from '../host/files.ts';
import type { Neo4jSettings } from './neo4j/graph.ts';
import type { Store } from './store.ts';

export type Backend = { kind: 'filesystem'; root: string } | ({ kind: 'neo4j' } & Neo4jSettings);

export const describeBackend = (backend: Backend): string =>
  backend.kind === 'neo4j'
    ? `neo4j at ${backend.uri}${backend.database ? `, database ${backend.database}` : ''}`
    : `filesystem at ${backend.root}`;

const isBindingFault = (error: Error): boolean =>
  error.message.includes('better_sqlite3.node') || /^ERR_DLOPEN/.test(errorCode(error) ?? '');

const whyNot = (error: Error): string =>
  isBindingFault(error)
    ? "SQLite's binding is missing, or does not load in this Node. Run `aip self update` or, in a checkout or a project, `npm rebuild better-sqlite3`."
    : error.message;

/** Only the backend in use is loaded. */
export async function openStore(backend: Backend): Promise<Store> {
  try {
    if (backend.kind === 'neo4j') return await (await import('./neo4j/neo4j-store.ts')).Neo4jStore.open(backend);
    return new (await import('./sqlite/sqlite-store.ts')).SqliteStore(backend.root);
  } catch (error) {
    throw new Refusal(
      'unavailable',
      `The store (${describeBackend(backend)}) cannot be opened. ${whyNot(error as Error)}`,
    );
  }
}
