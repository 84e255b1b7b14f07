import { readFileSync } from 'node:fs';
import path from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect, test, vi } from 'vitest';
import { kyselyTypes, readDatamodel } from '../../../scripts/prisma-models.mjs';
import { scratch } from '../../host/testing/scratch.ts';
import { Connection } from './connection.ts';
import { DATABASE_FILE } from './database-file.ts';
import { GroupCommit } from './group-commit.ts';
import { applyMigrations } from './migrate.ts';
import { SqliteStore } from './sqlite-store.ts';

const SQL_TYPES = { Int: 'INTEGER', String: 'TEXT', Bytes: 'BLOB' };

const pragma = (database, name) => database.prepare(`PRAGMA ${name}`).all();

function readTables(database) {
  const names = pragma(database, 'table_list').filter(
    ({ type, name }) => type === 'table' && !name.startsWith('sqlite_'),
  );
  const describe = (table) => {
    const columns = pragma(database, `table_info(${table})`);
    const key = columns.filter(({ pk }) => pk).sort((a, b) => a.pk - b.pk);
    const indexes = pragma(database, `index_list(${table})`)
      .filter(({ origin }) => origin !== 'pk')
      .map(
        ({ name, unique }) =>
          `${unique ? 'unique' : 'normal'} ${pragma(database, `index_info(${name})`).map((part) => part.name)}`,
      );
    return {
      columns: columns.map(({ name, type, notnull }) => `${name} ${type}${notnull ? '' : '?'}`).sort(),
      indexes: [`id ${key.map(({ name }) => name)}`, ...indexes].sort(),
    };
  };
  return Object.fromEntries(names.map(({ name }) => [name, describe(name)]));
}

test('the migrations build the database that schema.prisma describes', () => {
  const db = new Connection(':memory:');
  applyMigrations(db.database);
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
  expect(readTables(db.database)).toEqual(Object.fromEntries(described));
});

test('the committed Kysely types are those of schema.prisma', () => {
  expect(readFileSync(new URL('tables.generated.ts', import.meta.url), 'utf8')).toBe(kyselyTypes());
});

test('a store from a later release is refused, and left as it is', async () => {
  const root = scratch();
  await new SqliteStore(root).close();
  const database = new DatabaseSync(path.join(root, DATABASE_FILE));
  pragma(database, 'user_version = 99');
  expect(() => new SqliteStore(root)).toThrow(/has format 99.*Upgrade aip/);
  expect(pragma(database, 'user_version')[0].user_version).toBe(99);
});

test('a reopened store still syncs every commit, fully on macOS', () => {
  const file = path.join(scratch(), DATABASE_FILE);
  new Connection(file).database.close();
  const { database } = new Connection(file);
  const settings = ['journal_mode', 'synchronous', 'fullfsync'].map((name) => pragma(database, name)[0][name]);
  expect(settings).toEqual(['wal', 2, 1]);
});

test('concurrent writes share one commit', async () => {
  const db = new Connection(':memory:');
  const transaction = vi.spyOn(db, 'transaction');
  const commits = new GroupCommit(db);
  expect(await Promise.all([1, 2, 3].map((number) => commits.run(() => number)))).toEqual([1, 2, 3]);
  expect(transaction).toHaveBeenCalledOnce();
});
