import type { KeyObject } from 'node:crypto';
import type { Store } from '../store/store.ts';
import { Access } from './access.ts';
import { Audit } from './audit.ts';
import { Catalog } from './catalog.ts';
import { type Clock, DAY_SECONDS, timeOf } from './clock.ts';
import { Directory } from './directory.ts';
import { Events } from './events.ts';
import { Governance } from './governance/governance.ts';
import type { TokenSettings } from './identities.ts';
import { LiveRuns } from './live-runs.ts';
import { Metrics } from './metrics.ts';
import { Procedures } from './procedures.ts';
import { Publishing } from './publishing.ts';
import { Replay } from './replay.ts';
import { RunCommands } from './run-commands.ts';
import { RunQueries } from './run-queries.ts';
import { Sessions } from './sessions.ts';
import { Workers } from './workers.ts';

export interface ServiceOptions {
  tokens: TokenSettings;
  /** Seconds, for a script whose step sets none; null is no limit. */
  defaultTimeout: number | null;
  /** Gives the key that signs audit exports. */
  auditKey(): KeyObject;
  clock?: Clock;
}

/** Every use case, and with them every permission check. */
export interface Service {
  store: Store;
  directory: Directory;
  catalog: Catalog;
  publishing: Publishing;
  commands: RunCommands;
  runs: RunQueries;
  workers: Workers;
  access: Access;
  sessions: Sessions;
  governance: Governance;
  replay: Replay;
  audit: Audit;
  events: Events;
  metrics: Metrics;
  /** Drops the receipts, sessions and workers that are past their time. */
  tidy(): Promise<void>;
}

export async function openService(
  store: Store,
  { tokens, defaultTimeout, auditKey, clock = Date.now }: ServiceOptions,
): Promise<Service> {
  const directory = new Directory(store, tokens, clock);
  const procedures = new Procedures(store);
  const parts = { store, directory, procedures, live: new LiveRuns(store, procedures, clock), clock, defaultTimeout };
  const access = new Access(store, directory, clock);
  await access.addBuiltIns();
  return {
    store,
    directory,
    catalog: new Catalog(store, directory, procedures),
    publishing: new Publishing(store, directory, clock),
    commands: new RunCommands(parts),
    runs: new RunQueries(parts),
    workers: new Workers(parts),
    access,
    sessions: new Sessions(store, directory, clock),
    governance: new Governance(parts),
    replay: new Replay(parts),
    audit: new Audit(parts, auditKey),
    events: new Events(parts),
    metrics: new Metrics(parts.live),
    async tidy() {
      const dayAgo = timeOf(clock, -DAY_SECONDS);
      await Promise.all([
        store.runs.forgetReceipts(dayAgo),
        store.access.forgetExpired(dayAgo),
        store.workers.forgetUnseenSince(dayAgo),
      ]);
    },
  };
}
