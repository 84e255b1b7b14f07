import type { DueWork } from '../engine/due-work.ts';
import type { SealedEntry } from '../engine/log/chain.ts';
import type { Entry } from '../engine/log/events.ts';
import type { Awaited, RunStatus } from '../engine/run.ts';
import type { SkillFile } from '../format/files.ts';
import type { Definition } from '../format/procedure.ts';
import type { ManifestEntry } from '../format/revision.ts';
import type { JsonObject } from '../format/values.ts';
import type { AdminEntry, AdminLogQuery, Principal } from '../protocol/access/access.ts';
import type { Scope } from '../protocol/access/scopes.ts';
import type { RevisionSummary, SearchHit } from '../protocol/catalog/catalog.ts';
import type { Page, PageQuery } from '../protocol/paging.ts';
import type { DueRecord, OverdueReport } from '../protocol/runs/due-work.ts';
import type { RunSummary, Worker } from '../protocol/runs/runs.ts';

/**
 * A store keeps records and decides races; every rule lives in the service. A write's promise
 * resolves once it is durable. Times are ISO 8601 text in UTC.
 */
export interface Store {
  readonly backend: string;
  /** The format that it had, if opening it has just migrated it. */
  readonly migratedFrom: number | undefined;
  readonly catalog: CatalogStore;
  readonly access: AccessStore;
  readonly runs: RunStore;
  readonly due: DueStore;
  readonly workers: WorkerStore;
  readonly history: HistoryStore;
  /** Only where the store speaks Cypher. */
  readonly cypher?: CypherRunner;

  /** Counts the changes to the catalog and to access. While it stands still, what was read of them holds. */
  epoch(): Promise<number>;
  /** Applies all of `writes` and logs `entry`, if the epoch is still `entry.seq - 1`; otherwise nothing. */
  change(entry: AdminEntry, writes: readonly Write[]): Promise<boolean>;
  /** Newest first. */
  adminLog(query: AdminLogQuery): Promise<Page<AdminEntry>>;
  /** In order of name. */
  storedQueries(): Promise<StoredQuery[]>;
  setting(key: Setting): Promise<string | undefined>;
  putSetting(key: Setting, value: string | null): Promise<void>;
  close(): Promise<void>;
}

/**
 * `secret` is random, and made with the store. `copying` is set while `aip db copy` fills it, `demo` if its runs are
 * made up, and `probe` for a moment, to learn whether it takes writes.
 */
export type Setting = 'secret' | 'copying' | 'demo' | 'probe';

export interface StoredQuery {
  name: string;
  description: string;
  cypher: string;
}

export interface CypherRunner {
  /** Refuses a query that does not parse, or that could do more than read the graph. */
  check(cypher: string): Promise<void>;
  run(cypher: string, parameters: JsonObject, limit: number): Promise<JsonObject[]>;
}

export interface RevisionRef {
  name: string;
  revision: string;
}

export interface RevisionRecord extends RevisionSummary {
  description: string;
  /** The epoch at which it was last published. */
  position: number;
}

export interface NameRecord {
  name: string;
  pinned: string | null;
  /** Last published first. */
  revisions: RevisionRecord[];
}

export interface CredentialRecord {
  id: string;
  hash: string;
  kind: 'token' | 'link' | 'session' | 'password' | 'oidc';
  principal_id: string;
  /** The token or password that a link or session was made with, and ends with. */
  parent_id: string | null;
  label: string;
  scopes: Scope[];
  created_at: string;
  expires_at: string | null;
  revoked: boolean;
}

/** Each adds its record, or replaces the one with the same key. */
export type Write =
  | ({ put: 'content'; definition: Definition; files: readonly (SkillFile & ManifestEntry)[] } & RevisionRef)
  | { put: 'revision'; name: string; record: RevisionRecord }
  /** `resolved` is the revision that searches find. */
  | { put: 'name'; name: string; pinned: string | null; resolved: string | null }
  | { put: 'principal'; record: Principal }
  | { put: 'credential'; record: CredentialRecord }
  | { put: 'query'; name: string; record: StoredQuery | null };

export interface CatalogStore {
  name(name: string): Promise<NameRecord | undefined>;
  /** In order of name. */
  names(query: PageQuery): Promise<Page<NameRecord>>;
  /** Resolved revisions that have any of the words, best first. The last word may be unfinished. */
  search(words: readonly string[], limit: number): Promise<SearchHit[]>;
  definition(ref: RevisionRef): Promise<Definition | undefined>;
  /** In order of path. */
  manifest(ref: RevisionRef): Promise<ManifestEntry[]>;
  /** Those of `paths` that exist, or all. */
  files(ref: RevisionRef, paths?: readonly string[]): Promise<SkillFile[]>;
}

export interface AccessStore {
  /** Names match whatever their letter case. */
  principal(key: { id: string } | { name: string }): Promise<Principal | undefined>;
  principals(): Promise<Principal[]>;
  credential(key: { id: string } | { hash: string }): Promise<CredentialRecord | undefined>;
  /** Oldest first. */
  credentials(filter: Partial<Pick<CredentialRecord, 'kind' | 'principal_id'>>): Promise<CredentialRecord[]>;
  /** Drops the links and sessions that expired before `time`. */
  forgetExpired(time: string): Promise<void>;
}

export interface RunRow extends RunSummary {
  /** Its place among all runs, which no other shares: the millisecond of its start, times 1,000, plus a tie-break. */
  position: number;
  version: number;
  worker: string | null;
  /** Its log's last hash, until it is over. A store that was restored may reach the same version by other entries. */
  head: string | null;
}

export interface Receipt {
  actor_id: string;
  key: string;
  /** The hash of the request. */
  fingerprint: string;
  run_id: string;
  from_version: number;
  to_version: number;
  created_at: string;
}

/** What happened in a run, in a few numbers. A store adds them up without knowing what the keys mean. */
export interface Tally {
  counts: Record<string, number>;
  /** Milliseconds, by step. */
  waits: Record<string, number>;
  /** Of models. Hardly two runs have the same, so they stay out of `counts`, by which runs are grouped. */
  answers: Record<string, number>;
}

/** Opens a key whose sum also names its runs. Alone, it is the one key of a run that has no tally. */
export const LISTS_RUNS = '!';

/** All that one call does to one run. */
export interface Append {
  /** The epoch at which the caller was checked. */
  epoch: number;
  /** The run afterwards. Before, it was at `version` less the number of entries; at 0, it did not exist. */
  row: RunRow;
  /** The row's `head` before. */
  previousHead: string | null;
  sealed: readonly SealedEntry[];
  /** The same entries, opened and expanded, for a store that shows them to queries. */
  expand(): Entry[];
  /** Of the whole run. Null where it has grown too large to write at every step. */
  tally: Tally | null;
  receipt?: Receipt;
  due: readonly (DueWork & { due_at: string })[];
  /** Due work to remove. */
  obsolete: readonly DueWork[];
  /** The due work that this call does. It lands only if that still has the same `due_at`. */
  performs?: DueRecord;
}

export interface RunFilter extends PageQuery {
  name?: string;
  revision?: string;
  status?: RunStatus;
  awaiting?: Awaited;
  starter?: string;
  delegated?: true;
  /** Those that are delegated, and those of this starter. */
  delegatedOrStarter?: string;
  /** At one of these steps. */
  steps?: readonly string[];
  /** None of these, of which each is `name@revision` or `run_id@version`. */
  except?: readonly string[];
  /** Whose last worker is none of these. */
  exceptWorkers?: readonly string[];
  /** Positions: at or after `from`, and before `to`. */
  from?: number;
  to?: number;
  order?: 'newest' | 'oldest';
}

export interface RunStore {
  /** False, with nothing written, if the epoch, the run or the work that it performs has moved, or the receipt's key or a new run's position is taken. */
  append(append: Append): Promise<boolean>;
  row(id: string): Promise<RunRow | undefined>;
  /** The entries numbered from `from` up to, and not including, `to`. It stops early once their payloads reach `maxLength`. */
  log(id: string, from: number, to: number, maxLength?: number): Promise<SealedEntry[]>;
  /** Newest first, by default. */
  list(filter: RunFilter): Promise<Page<RunRow>>;
  /**
   * The runs that any process has moved since `mark`, some perhaps given before, and the mark to go on
   * from. With no mark there are none. It gives one more than `limit` where there are more.
   */
  changedSince(mark: number | undefined, limit: number): Promise<{ rows: RunRow[]; mark: number }>;
  receipt(actorId: string, key: string): Promise<Receipt | undefined>;
  receipts(query: PageQuery): Promise<Page<Receipt>>;
  putReceipts(receipts: readonly Receipt[]): Promise<void>;
  /** Drops up to `limit` of the receipts made before `time`, and says how many. */
  forgetReceipts(time: string, limit: number): Promise<number>;
}

export type DueKey = DueWork & { run_id: string };

/** Due work is added and removed by `RunStore.append`. */
export interface DueStore {
  /** Takes the oldest that is due at `now`. No other caller gets the same work before `retryAt`. */
  take(now: string, retryAt: string, limit: number): Promise<DueRecord[]>;
  /** Gives back work that was taken and not done, unless it has been postponed since. */
  release(taken: DueRecord, retryAt: string, error: string | null): Promise<void>;
  /** Makes it due at another time, and as if never taken. False if it is gone. */
  postpone(key: DueKey, dueAt: string): Promise<boolean>;
  remove(key: DueKey): Promise<void>;
  /** What was due by `time`. */
  overdue(time: string, limit: number): Promise<OverdueReport>;
}

/** The newest `size` runs, of one name or revision or of all. */
export interface Window {
  name?: string;
  revision?: string;
  size: number;
  /** Of those before this position. */
  before?: number;
}

export interface Grouping {
  /** How many of each group's runs are named. */
  ids: number;
  /** False leaves `counts` empty, so that runs are told apart by revision, status and day alone. */
  byTally: boolean;
}

/** Runs that went the same way on the same day. A run with no tally is a group of its own. */
export interface RunGroup extends RevisionRef {
  status: RunStatus;
  /** `2030-01-31`, in UTC. */
  day: string;
  counts: Tally['counts'] | null;
  runs: number;
  /** Newest first. */
  newest: { id: string; position: number }[];
  /** The position of its oldest run. */
  first: number;
}

export interface Sum extends RevisionRef {
  key: string;
  total: number;
  /** The position of the newest run that has the key. */
  last: number;
  /** In no order. Empty unless the key is `LISTS_RUNS`. */
  runs: RunGroup['newest'];
}

/** Long reads, which do not hold up live calls. */
export interface HistoryStore {
  groups(window: Window, grouping: Grouping): Promise<RunGroup[]>;
  sums(window: Window, part: 'waits' | 'answers'): Promise<Sum[]>;
  /** For each row, its log up to the row's version; or null, where its payloads are longer than `maxLength`. */
  logs(rows: readonly RunRow[], maxLength: number): Promise<(SealedEntry[] | null)[]>;
}

export interface WorkerStore {
  put(worker: Worker): Promise<void>;
  remove(id: string): Promise<void>;
  seenSince(time: string): Promise<Worker[]>;
  forgetUnseenSince(time: string): Promise<void>;
}
