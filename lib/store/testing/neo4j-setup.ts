import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { startNeo4j } from '../../../scripts/neo4j/local.mjs';
import { Graph } from '../neo4j/graph.ts';

/** Tests are short, so the JVM's quick compiler serves them better than its thorough one. */
export const QUICK_JVM = ['-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC'];

async function useGiven(settings) {
  const graph = new Graph(settings);
  if ((await graph.query('MATCH (n) RETURN 1 LIMIT 1')).length > 0) {
    await graph.close();
    throw new Error('AIP_TEST_NEO4J_URI names a database that is not empty, and the tests would empty it.');
  }
  return async () => {
    await graph.query('MATCH (n) DETACH DELETE n', {}, 120);
    await graph.close();
  };
}

/** NEO4J_URI is never read: it may name someone's real database. */
export default async function setup({ provide }) {
  const {
    AIP_TEST_NEO4J_URI: uri,
    AIP_TEST_NEO4J_USERNAME: user = 'neo4j',
    AIP_TEST_NEO4J_PASSWORD: password,
  } = process.env;
  if (uri) {
    provide('neo4j', { uri, user, password });
    return useGiven({ uri, user, password });
  }
  const home = mkdtempSync(path.join(tmpdir(), 'aip-neo4j-'));
  const server = await startNeo4j({ home, password: 'test-password', java: QUICK_JVM });
  provide('neo4j', { uri: server.uri, user: 'neo4j', password: 'test-password' });
  return async () => {
    await server.stop('SIGKILL');
    rmSync(home, { recursive: true });
  };
}
