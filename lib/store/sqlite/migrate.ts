import { readdirSync, readFileSync } from 'node:fs';
import { Refusal } from '../../engine/refusal.ts';
import { packagePath } from '../../host/package.ts';
import type { Connection } from './connection.ts';

/** The store's format version is the number of migrations that it has had. */
export function migrate(db: Connection): void {
  const migrations = readdirSync(packagePath('prisma', 'migrations')).sort();
  db.transaction(() => {
    const version = Number(db.prepare('PRAGMA user_version').get()?.user_version);
    if (version > migrations.length) {
      const message = `The store ${db.file} has format ${version}, and this release reads up to ${migrations.length}. Upgrade aip to open it.`;
      throw new Refusal('unavailable', message);
    }
    for (const [index, name] of [...migrations.entries()].slice(version)) {
      db.database.exec(readFileSync(packagePath('prisma', 'migrations', name, 'migration.sql'), 'utf8'));
      db.database.exec(`PRAGMA user_version = ${index + 1}`);
    }
  });
}
