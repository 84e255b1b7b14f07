import type { KeyObject } from 'node:crypto';
import type { Store } from '../store/store.ts';
import { Access } from './access/access.ts';
import { Directory } from './access/directory.ts';
import type { TokenSettings } from './access/identities.ts';
import { Sessions } from './access/sessions.ts';
import { Catalog } from './catalog/catalog.ts';
import { Procedures } from './catalog/procedures.ts';
import { Publishing } from './catalog/publishing.ts';
import type { Clock } from './clock.ts';
import { Dispatcher } from './due/dispatcher.ts';
import { tidy } from './due/tidy.ts';
import { Audit } from './evidence/audit.ts';
import { Replay } from './evidence/replay.ts';
import { Governance } from './governance/governance.ts';
import { type FaultLog, Health } from './monitoring/health.ts';
import { Metrics } from './monitoring/metrics.ts';
import { RunCommands } from './runs/commands.ts';
import { Events } from './runs/events.ts';
import { RunLoader } from './runs/loader.ts';
import { RunQueries } from './runs/queries.ts';
import { Workers } from './runs/workers.ts';
import { RunWriter } from './runs/writer.ts';

export interface ServiceOptions {
  tokens: TokenSettings;
  /** Seconds, for a script whose step sets none; null is no limit. */
  defaultTimeout: number | null;
  /** Gives the key that signs audit exports. */
  auditKey(): KeyObject;
  log: FaultLog;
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
  dispatcher: Dispatcher;
  health: Health;
  metrics: Metrics;
  tidy(signal?: AbortSignal): Promise<void>;
}

export async function openService(
  store: Store,
  { tokens, defaultTimeout, auditKey, log, clock = Date.now }: ServiceOptions,
): Promise<Service> {
  const directory = new Directory(store, tokens, clock);
  const procedures = new Procedures(store);
  const loader = new RunLoader(store, procedures);
  const writer = new RunWriter(store, loader, clock);
  const health = new Health(store, log);
  const deps = { store, directory, procedures, loader, writer, health, clock, defaultTimeout };
  const dispatcher = new Dispatcher(deps);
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
    dispatcher,
    health,
    metrics: new Metrics(writer, dispatcher),
    tidy: (signal) => tidy(deps, signal),
  };
}
