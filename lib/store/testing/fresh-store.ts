import { inject, onTestFinished } from 'vitest';
import { scratch } from '../../host/testing/scratch.ts';
import { Graph } from '../neo4j/graph.ts';
import { openStore } from '../open.ts';

/** Set only in the neo4j test project. */
export const NEO4J = inject('neo4j');

let graph;
/** The test database, for a test that looks behind the store. */
export function testGraph() {
  graph ??= new Graph(NEO4J);
  return graph;
}

export const freshFolder = () => ({ kind: 'filesystem', root: scratch() });

/** The settings of an empty store, on the backend that this test project is for. */
export async function freshBackend() {
  if (!NEO4J) return freshFolder();
  // The Store node stays, since without it every test would wait for the indexes to be declared again.
  await testGraph().query('MATCH (n:!Store) DETACH DELETE n', {}, 120);
  await testGraph().query('MATCH (store:Store) SET store.epoch = 0 REMOVE store.copying');
  return { kind: 'neo4j', ...NEO4J };
}

export async function openTestStore(backend) {
  const store = await openStore(backend);
  onTestFinished(() => store.close());
  return store;
}
