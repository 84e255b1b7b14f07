import type { Definition } from '../../format/procedure.ts';
import { revisionId } from '../../format/revision.ts';
import type { AdminEntry } from '../../protocol/access/access.ts';
import { buildSearchText } from '../search-text.ts';
import type { CatalogStore, Write } from '../store.ts';
import { type Graph, int, LONG_SECONDS } from './graph.ts';
import { projectContent, type Statement } from './projection.ts';
import { STORE } from './run-nodes.ts';

/** Neo4j reads only what is committed, so the epoch is read after the SET, which takes the node's lock. */
const LOG = `
  MATCH ${STORE} SET store.locked_at = timestamp()
  WITH store WHERE store.epoch = $entry.seq - 1
  SET store.epoch = $entry.seq
  CREATE (entry:AdminEntry) SET entry = $entry, entry.at = datetime($entry.at)
  RETURN true`;

const NO_SEARCH_TEXT = { title: null, summary: null, purpose: null, triggers: null };

async function statementsFor(write: Write, writes: readonly Write[], catalog: CatalogStore): Promise<Statement[]> {
  const one = (cypher: string, parameters: Statement['parameters']): Statement[] => [{ cypher, parameters }];
  switch (write.put) {
    case 'content':
      return projectContent(write);
    case 'revision': {
      const { name, record } = write;
      return one(
        'MATCH (skill:Skill {id: $id}) SET skill += $record, skill.published_at = datetime($record.published_at)',
        {
          id: revisionId({ name, revision: record.revision }),
          record: { ...record, position: int(record.position), published_by: JSON.stringify(record.published_by) },
        },
      );
    }
    case 'name': {
      const { name, pinned, resolved } = write;
      const added = writes.find((other) => other.put === 'content' && other.revision === resolved) as
        | { definition: Definition }
        | undefined;
      const definition = resolved && (added?.definition ?? (await catalog.definition({ name, revision: resolved })));
      const record = { pinned, resolved, ...(definition ? buildSearchText(definition) : NO_SEARCH_TEXT) };
      return one('MERGE (name:Name {name: $name}) SET name += $record', { name, record });
    }
    case 'principal':
      return one('MERGE (p:Principal {id: $record.id}) SET p += $record, p.created_at = datetime($record.created_at)', {
        record: { ...write.record, folded_name: write.record.name.toLowerCase() },
      });
    case 'credential':
      return one(
        `MERGE (c:Credential {id: $record.id})
         SET c += $record, c.created_at = datetime($record.created_at), c.expires_at = datetime($record.expires_at)`,
        { record: write.record },
      );
    case 'query':
      return write.record
        ? one('MERGE (query:GovernanceQuery {name: $record.name}) SET query += $record', { record: write.record })
        : one('MATCH (query:GovernanceQuery {name: $name}) DELETE query', { name: write.name });
  }
}

export async function applyChange(
  graph: Graph,
  catalog: CatalogStore,
  entry: AdminEntry,
  writes: readonly Write[],
): Promise<boolean> {
  const statements = (await Promise.all(writes.map((write) => statementsFor(write, writes, catalog)))).flat();
  const stored = {
    ...entry,
    seq: int(entry.seq),
    actor: JSON.stringify(entry.actor),
    detail: JSON.stringify(entry.detail),
  };
  // Closing the session rolls back a transaction that was not committed.
  return graph.withSession('WRITE', LONG_SECONDS, async (session) => {
    const transaction = session.beginTransaction();
    if ((await transaction.run(LOG, { entry: stored })).records.length === 0) return false;
    for (const { cypher, parameters } of statements) await transaction.run(cypher, parameters);
    await transaction.commit();
    return true;
  });
}
