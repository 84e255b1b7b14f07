import { readFileSync } from 'node:fs';
import path from 'node:path';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { kyselyTypes, readDatamodel } from '../../../scripts/prisma-models.mjs';
import { scratch } from '../../host/testing/scratch.ts';
import { Connection } from './connection.ts';
import { DATABASE_FILE } from './database-file.ts';
import { GroupCommit } from './group-commit.ts';
import { migrate } from './migrate.ts';
import { SqliteStore } from './sqlite-store.ts';

const SQL_TYPES = { Int: 'INTEGER', String: 'TEXT', Bytes: 'BLOB' };

function tablesOf(database) {
  const names = database
    .pragma('table_list')
    .filter(({ type, name }) => type === 'table' && !name.startsWith('sqlite_'));
  const describe = (table) => {
    const columns = database.pragma(`table_info(${table})`);
    const key = columns.filter(({ pk }) => pk).sort((a, b) => a.pk - b.pk);
    const indexes = database
      .pragma(`index_list(${table})`)
      .filter(({ origin }) => origin !== 'pk')
      .map(
        ({ name, unique }) =>
          `${unique ? 'unique' : 'normal'} ${database.pragma(`index_info(${name})`).map((part) => part.name)}`,
      );
    return {
      columns: columns.map(({ name, type, notnull }) => `${name} ${type}${notnull ? '' : '?'}`).sort(),
      indexes: [`id ${key.map(({ name }) => name)}`, ...indexes].sort(),
    };
  };
  return Object.fromEntries(names.map(({ name }) => [name, describe(name)]));
}

test('the migrations build the database that schema.prisma describes', () => {
  const database = new Database(':memory:');
  migrate(database);
  const { models, indexes } = readDatamodel();
  const described = models.map(({ name, fields }) => [
    name,
    {
      columns: fields.map((field) => `${field.name} ${SQL_TYPES[field.type]}${field.isRequired ? '' : '?'}`).sort(),
      indexes: indexes
        .filter(({ model }) => model === name)
        .map((index) => `${index.type} ${index.fields.map((field) => field.name)}`)
        .sort(),
    },
  ]);
  expect(tablesOf(database)).toEqual(Object.fromEntries(described));
});

test('the committed Kysely types are those of schema.prisma', () => {
  expect(readFileSync(new URL('tables.generated.ts', import.meta.url), 'utf8')).toBe(kyselyTypes());
});

test('a store from a later release is refused, and left as it is', async () => {
  const root = scratch();
  await new SqliteStore(root).close();
  const database = new Database(path.join(root, DATABASE_FILE));
  database.pragma('user_version = 99');
  expect(() => new SqliteStore(root)).toThrow(/has format 99.*Upgrade aip/);
  expect(database.pragma('user_version', { simple: true })).toBe(99);
});

test('a reopened store still syncs every commit', () => {
  const file = path.join(scratch(), DATABASE_FILE);
  new Connection(file).database.close();
  const { database } = new Connection(file);
  expect([database.pragma('journal_mode', { simple: true }), database.pragma('synchronous', { simple: true })]).toEqual(
    ['wal', 2],
  );
});

test('concurrent writes share one commit', async () => {
  const statements = [];
  const database = new Database(':memory:', { verbose: (sql) => statements.push(sql) });
  const commits = new GroupCommit(database);
  expect(await Promise.all([1, 2, 3].map((number) => commits.run(() => number)))).toEqual([1, 2, 3]);
  expect(statements).toEqual(['BEGIN IMMEDIATE', 'COMMIT']);
});
