import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import { Refusal } from '../../engine/refusal.ts';
import { packagePath } from '../../host/package.ts';

const LOCK_TIMEOUT_MS = 2_000;

const listMigrations = (): string[] => readdirSync(packagePath('prisma', 'migrations')).sort();
const readVersion = (database: DatabaseSync): number =>
  Number(database.prepare('PRAGMA user_version').get()?.user_version);

/** The format of a store that an earlier release wrote. The format is the number of migrations that it has had. */
export function earlierFormat(file: string): number | undefined {
  if (!existsSync(file)) return undefined;
  using database = new DatabaseSync(file, { timeout: LOCK_TIMEOUT_MS });
  const version = readVersion(database);
  return version > 0 && version < listMigrations().length ? version : undefined;
}

/** Within a transaction. */
export function applyMigrations(database: DatabaseSync): void {
  const migrations = listMigrations();
  const version = readVersion(database);
  if (version > migrations.length) {
    const message = `The store ${database.location()} has format ${version}, and this release reads up to ${migrations.length}. Upgrade aip to open it.`;
    throw new Refusal('unavailable', message);
  }
  for (const [index, name] of [...migrations.entries()].slice(version)) {
    database.exec(readFileSync(packagePath('prisma', 'migrations', name, 'migration.sql'), 'utf8'));
    database.exec(`PRAGMA user_version = ${index + 1}`);
  }
}

/** Only while no other process has the store open, since an earlier release's server would break under it. */
export function upgrade(file: string): void {
  using database = new DatabaseSync(file, { timeout: LOCK_TIMEOUT_MS });
  try {
    database.exec('PRAGMA locking_mode = EXCLUSIVE; PRAGMA fullfsync = ON; BEGIN EXCLUSIVE');
  } catch (cause) {
    const message = 'It must be migrated for this release, and another process has it open. Stop that server first.';
    throw new Error(message, { cause });
  }
  applyMigrations(database);
  database.exec('COMMIT');
}
