// A store's records as JSON, taken and put back without the product's code, which a later release will have changed.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { backup, DatabaseSync } from 'node:sqlite';
import neo4j from 'neo4j-driver';
import { testGraph } from '../../lib/store/testing/fresh-store.ts';

const fileOf = ({ root }) => path.join(root, 'aip.sqlite');

function withSqlite(backend, read) {
  using database = new DatabaseSync(fileOf(backend), { readOnly: true });
  return read(database);
}

const TYPED = `[key IN keys(it) | [key, valueType(it[key]),
  CASE WHEN it[key] IS :: ZONED DATETIME THEN toString(it[key]) ELSE it[key] END]]`;

function untyped([key, type, value]) {
  if (type.startsWith('ZONED DATETIME')) return [key, neo4j.types.DateTime.fromStandardDate(new Date(value))];
  if (!type.includes('INTEGER')) return [key, value];
  return [key, Array.isArray(value) ? value.map(BigInt) : BigInt(value)];
}

const propertiesOf = ({ properties }) => Object.fromEntries(properties.map(untyped));

export const IMAGES = {
  filesystem: {
    format: (backend) => withSqlite(backend, (database) => database.prepare('PRAGMA user_version').get().user_version),
    take: (backend) => withSqlite(backend, (database) => database.serialize().toBase64()),
    /** Through SQLite, so that a server may have the file open. */
    async putBack(backend, image) {
      const file = `${fileOf(backend)}.image`;
      writeFileSync(file, Buffer.from(image, 'base64'));
      using source = new DatabaseSync(file);
      await backup(source, fileOf(backend));
    },
  },
  neo4j: {
    format: async () => (await testGraph().column('MATCH (store:Store) RETURN store.format'))[0],
    take: async () => ({
      nodes: await testGraph().query(
        `MATCH (it) RETURN elementId(it) AS id, labels(it) AS labels, ${TYPED} AS properties`,
      ),
      edges: await testGraph().query(
        `MATCH (a)-[it]->(b) RETURN elementId(a) AS from, elementId(b) AS to, type(it) AS type, ${TYPED} AS properties`,
      ),
    }),
    async putBack(_, { nodes, edges }) {
      await testGraph().query('MATCH (n) DETACH DELETE n');
      const places = new Map(nodes.map(({ id }, place) => [id, BigInt(place)]));
      await testGraph().query(
        `UNWIND $nodes AS each CREATE (node:$(each.labels)) SET node = each.properties
         WITH collect(node) AS nodes UNWIND $edges AS each WITH each, nodes[each.from] AS a, nodes[each.to] AS b
         CREATE (a)-[edge:$(each.type)]->(b) SET edge = each.properties`,
        {
          nodes: nodes.map((node) => ({ labels: node.labels, properties: propertiesOf(node) })),
          edges: edges.map((edge) => ({
            from: places.get(edge.from),
            to: places.get(edge.to),
            type: edge.type,
            properties: propertiesOf(edge),
          })),
        },
        120,
      );
    },
  },
};
