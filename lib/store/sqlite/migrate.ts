import { readdirSync, readFileSync } from 'node:fs';
import type { Database } from 'better-sqlite3';
import { Refusal } from '../../engine/refusal.ts';
import { packagePath } from '../../host/package.ts';

/** The store's format version is the number of migrations that it has had. */
export function migrate(database: Database): void {
  const migrations = readdirSync(packagePath('prisma', 'migrations')).sort();
  database
    .transaction(() => {
      const version = database.pragma('user_version', { simple: true }) as number;
      if (version > migrations.length) {
        const message = `The store ${database.name} has format ${version}, and this release reads up to ${migrations.length}. Upgrade aip to open it.`;
        throw new Refusal('unavailable', message);
      }
      for (const [index, name] of [...migrations.entries()].slice(version)) {
        database.exec(readFileSync(packagePath('prisma', 'migrations', name, 'migration.sql'), 'utf8'));
        database.pragma(`user_version = ${index + 1}`);
      }
    })
    .immediate();
}
