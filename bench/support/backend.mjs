import { startNeo4j } from '../../scripts/neo4j/local.mjs';
import { limitRow } from './measure.mjs';
import { afterSuite, scratch, startServer } from './product.mjs';

/** @typedef {{ neo4j: boolean, stored: number }} Options */

/**
 * A `limitRow` whose target is set for the embedded store alone.
 * @param {Options} options
 * @param {Parameters<typeof limitRow>} row
 */
export const embeddedRow = ({ neo4j }, ...row) => ({ ...limitRow(...row), ...(neo4j && { target: undefined }) });

/**
 * A server on an empty store.
 * @param {Options} options
 */
export async function freshServer({ neo4j }) {
  if (!neo4j) return startServer();
  const password = 'benchmark-password';
  const database = await startNeo4j({ home: scratch(), password });
  afterSuite(() => database.stop('SIGKILL'));
  return startServer(['--backend', 'neo4j', '--uri', database.uri, '--password', password]);
}
