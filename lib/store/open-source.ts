import { mkdtempDisposableSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { type Backend, openStore } from './open.ts';
import { DATABASE_FILE } from './sqlite/database-file.ts';
import { earlierFormat } from './sqlite/migrate.ts';
import type { Store } from './store.ts';

/** Reads a store without migrating it. Of a file in an earlier format, a snapshot is migrated instead. */
export async function withSource<Result>(backend: Backend, read: (store: Store) => Promise<Result>): Promise<Result> {
  const file = backend.kind === 'filesystem' ? path.join(backend.root, DATABASE_FILE) : undefined;
  if (file && earlierFormat(file)) {
    using folder = mkdtempDisposableSync(path.join(tmpdir(), 'aip-source-'));
    {
      using source = new DatabaseSync(file);
      source.prepare('VACUUM INTO ?').run(path.join(folder.path, DATABASE_FILE));
    }
    return await readAndClose({ kind: 'filesystem', root: folder.path }, read);
  }
  return readAndClose(backend, read);
}

async function readAndClose<Result>(backend: Backend, read: (store: Store) => Promise<Result>): Promise<Result> {
  const store = await openStore(backend, { mayMigrate: backend.kind === 'filesystem' });
  return read(store).finally(() => store.close());
}
