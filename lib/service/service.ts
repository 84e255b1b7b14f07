import type { KeyObject } from 'node:crypto';
import type { Store } from '../store/store.ts';
import { Access } from './access/access.ts';
import { Directory } from './access/directory.ts';
import type { TokenSettings } from './access/identities.ts';
import { Sessions } from './access/sessions.ts';
import { Catalog } from './catalog/catalog.ts';
import { Procedures } from './catalog/procedures.ts';
import { Publishing } from './catalog/publishing.ts';
import { type Clock, DAY_SECONDS, isoTime } from './clock.ts';
import { Audit } from './evidence/audit.ts';
import { Replay } from './evidence/replay.ts';
import { Governance } from './governance/governance.ts';
import { Metrics } from './metrics.ts';
import { RunCommands } from './runs/commands.ts';
import { Events } from './runs/events.ts';
import { LiveRuns } from './runs/live-runs.ts';
import { RunQueries } from './runs/queries.ts';
import { Workers } from './runs/workers.ts';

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
  const deps = { store, directory, procedures, live: new LiveRuns(store, procedures, clock), clock, defaultTimeout };
  const access = new Access(store, directory, clock);
  await access.addBuiltIns();
  return {
    store,
    directory,
    catalog: new Catalog(store, directory, procedures),
    publishing: new Publishing(store, directory, clock),
    commands: new RunCommands(deps),
    runs: new RunQueries(deps),
    workers: new Workers(deps),
    access,
    sessions: new Sessions(store, directory, clock),
    governance: new Governance(deps),
    replay: new Replay(deps),
    audit: new Audit(deps, auditKey),
    events: new Events(deps),
    metrics: new Metrics(deps.live),
    async tidy() {
      const dayAgo = isoTime(clock, -DAY_SECONDS);
      await Promise.all([
        store.runs.forgetReceipts(dayAgo),
        store.access.forgetExpired(dayAgo),
        store.workers.forgetUnseenSince(dayAgo),
      ]);
    },
  };
}
