import { randomBytes } from 'node:crypto';
import { Refusal } from '../../engine/refusal.ts';
import { SEARCH_WEIGHTS } from '../search-text.ts';
import { type Graph, int, LONG_SECONDS } from './graph.ts';
import { STORE } from './run-nodes.ts';

export const SEARCH_INDEX = 'aip_skill_text';

const unique = (label: string, property: string): string =>
  `CREATE CONSTRAINT aip_${label}_${property} IF NOT EXISTS FOR (n:${label}) REQUIRE n.${property} IS UNIQUE`;

const index = (label: string, ...properties: string[]): string =>
  `CREATE INDEX aip_${label}_by_${properties.join('_')} IF NOT EXISTS FOR (n:${label}) ON (${properties.map((name) => `n.${name}`)})`;

/** The store's format version is the number of these that it has had. Servers that start together may each run one, so all can be repeated. */
const MIGRATIONS: readonly (readonly string[])[] = [
  [
    unique('AdminEntry', 'seq'),
    unique('Name', 'name'),
    unique('Skill', 'id'),
    ...['Procedure', 'Step', 'File', 'Question'].map((label) => unique(label, 'key')),
    unique('Principal', 'id'),
    unique('Principal', 'folded_name'),
    unique('Credential', 'id'),
    unique('Credential', 'hash'),
    unique('GovernanceQuery', 'name'),
    unique('Run', 'id'),
    unique('Run', 'position'),
    unique('Receipt', 'id'),
    unique('Worker', 'id'),
    index('AdminEntry', 'name'),
    index('Run', 'name', 'position'),
    index('Run', 'starter_id', 'position'),
    // A run that is done has no `standing`, so the common case costs this index nothing.
    index('Run', 'standing', 'position'),
    index('Run', 'touched'),
    index('Entry', 'run', 'seq'),
    index('Receipt', 'created_at'),
    `CREATE FULLTEXT INDEX ${SEARCH_INDEX} IF NOT EXISTS FOR (n:Name) ON EACH [${Object.keys(SEARCH_WEIGHTS).map((field) => `n.${field}`)}]
     OPTIONS {indexConfig: {\`fulltext.analyzer\`: 'english'}}`,
  ],
  [
    "MATCH (store:Store {id: 'aip'}) SET store.id = 'aip-2'",
    unique('DueWork', 'id'),
    unique('Feed', 'id'),
    index('DueWork', 'due_at'),
    index('Run', 'sequence'),
    'DROP INDEX aip_Run_by_touched IF EXISTS',
    `MATCH (run:Run {standing: 'running'}) WHERE run.position >= 0 AND run.lease_expires IS NOT NULL
     MERGE (work:DueWork {id: run.id + ' lapse ' + run.version})
     SET work += {run_id: run.id, kind: 'lapse', version: run.version, due_at: run.lease_expires, attempts: 0}
     REMOVE run.lease_expires`,
    `MATCH (run:Run) WHERE run.standing IN ['running', 'paused', 'failed'] AND run.position >= 0 AND run.head IS NULL
     CALL (run) {
       MATCH (entry:Entry {run: run.position, seq: run.version - 1}) SET run.head = entry.hash
     } IN TRANSACTIONS`,
  ],
];

/** Gives the format that the store had, if that was an earlier one. */
export async function migrate(graph: Graph, mayMigrate: boolean): Promise<number | undefined> {
  const [format = 0] = await graph.column<number>('MATCH (store:Store) RETURN store.format');
  if (format > MIGRATIONS.length) {
    throw new Refusal(
      'unavailable',
      `The Neo4j store has format ${format}, and this release reads up to ${MIGRATIONS.length}. Upgrade aip to open it.`,
    );
  }
  if (format === MIGRATIONS.length) return undefined;
  if (format > 0 && !mayMigrate)
    throw new Error(
      `It has format ${format}, and a copy never changes its source. Copy it with the release that wrote it.`,
    );
  const [foreign] = await graph.column('MATCH (n:Skill|Run) WHERE NOT EXISTS { (:Store) } RETURN true LIMIT 1');
  if (foreign)
    throw new Refusal(
      'unavailable',
      'The Neo4j database holds Skill or Run nodes that this server did not write. Give it a database of its own.',
    );

  for (const statement of [unique('Store', 'id'), ...MIGRATIONS.slice(format).flat(), 'CALL db.awaitIndexes()']) {
    await graph.query(statement, {}, LONG_SECONDS).catch(() => graph.query(statement, {}, LONG_SECONDS));
  }
  await graph.query(`MERGE ${STORE} ON CREATE SET store.epoch = 0, store.secret = $secret SET store.format = $format`, {
    secret: randomBytes(32).toString('hex'),
    format: int(MIGRATIONS.length),
  });
  return format || undefined;
}
