import { existsSync } from 'node:fs';
import path from 'node:path';
import { Refusal } from '../engine/refusal.ts';
import { withCommas } from '../format/limits.ts';
import { expandHome } from '../host/paths.ts';
import { loadConfig } from '../server/config.ts';
import { type Copied, copyStore } from '../service/copy/copy-store.ts';
import { type Backend, describeBackend, openStore } from '../store/open.ts';
import { withSource } from '../store/open-source.ts';
import { DATABASE_FILE } from '../store/sqlite/database-file.ts';
import { print, tell } from './output.ts';

type Side = 'from' | 'to';
export type CopyFlags = Record<
  Side | `${Side}${'User' | 'Password' | 'Database'}` | 'config' | 'envFile',
  string | undefined
>;

const TELL_EVERY_MS = 1_000;

/** A folder or a Neo4j address. What the flags leave out comes from the server's settings. */
function chooseBackend(side: Side, flags: CopyFlags): Backend {
  const place = flags[side];
  if (place && !place.includes('://')) return { kind: 'filesystem', root: path.resolve(expandHome(place)) };
  const where = place === undefined ? {} : { backend: 'neo4j', uri: place };
  const login = { user: flags[`${side}User`], password: flags[`${side}Password`], database: flags[`${side}Database`] };
  return loadConfig({ config: flags.config, 'env-file': flags.envFile, ...where, ...login }, process.env).backend;
}

const summary = ({ revisions, runs, entries }: Copied): string =>
  `${withCommas(revisions)} revision(s), ${withCommas(runs)} run(s) and ${withCommas(entries)} log entries`;

export async function dbCopy(flags: CopyFlags): Promise<void> {
  const [source, target] = [chooseBackend('from', flags), chooseBackend('to', flags)];
  if (source.kind === 'filesystem' && !existsSync(path.join(source.root, DATABASE_FILE))) {
    throw new Refusal('not_found', `There is no store in ${source.root}.`);
  }
  tell(`Copying from ${describeBackend(source)} to ${describeBackend(target)}`);
  await withSource(source, async (from) => {
    const to = await openStore(target);
    let told = performance.now();
    const copied = await copyStore(from, to, (sofar) => {
      if (performance.now() - told < TELL_EVERY_MS) return;
      told = performance.now();
      tell(`  ${summary(sofar)} so far`);
    }).finally(() => to.close());
    if (copied.broken.length > 0) {
      throw new Refusal(
        'conflict',
        `Copied ${summary(copied)}, but the source's chain is broken in these runs: ${copied.broken.join(', ')}`,
      );
    }
    print(`Copied ${summary(copied)}. Every chain is intact.`);
  });
}
