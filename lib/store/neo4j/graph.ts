import { setTimeout as sleep } from 'node:timers/promises';
import neo4j, { type Driver, type Record as Neo4jRecord, type Session } from 'neo4j-driver';
import { Refusal } from '../../engine/refusal.ts';
import { errorCode } from '../../host/files.ts';
import { StoreUnavailable } from '../unavailable.ts';

export interface Neo4jSettings {
  uri: string;
  user: string;
  password?: string;
  database?: string;
}

export type Parameters = Record<string, unknown>;

const CONNECT_MS = 2_000;
/** A database that is frozen, or cut off, keeps its connections open and says nothing. */
const QUICK_SECONDS = 10;
export const LONG_SECONDS = 120;
/** Long enough for a cluster to elect a leader, and shorter than a quick query's limit. */
const RETRY_FOR_MS = 8_000;
const RETRY_DELAY_MS = { first: 10, longest: 1_000 };
/** Only these are sure to have changed nothing. After a lost connection, the commit may have landed. */
const ROLLED_BACK = /^Neo\.\w+\.(Transaction\.(DeadlockDetected|LockClientStopped)|Cluster\.NotALeader)$/;
const NO_LEADER = /^Failed to obtain connection towards WRITE server/;
/** A bookmark that the database will never reach, as after a backup was restored. */
const BAD_BOOKMARK = /^Neo\.\w+\.Transaction\.(BookmarkTimeout|InvalidBookmark)/;
const UNAVAILABLE =
  /^(ServiceUnavailable|SessionExpired|N\/A|Neo\.TransientError\.|Neo\.ClientError\.(Security|Database|Cluster)\.|.*ReadOnly(Access)?Database$|.*\.Transaction(CommitFailed|LogError)$)/;

/** What the database itself said, which the driver's routing, and a Refusal, wrap in errors of their own. */
export function findServerError(error: unknown): { code: string; message: string } | undefined {
  if (!(error instanceof Error)) return undefined;
  const code = errorCode(error);
  return code?.startsWith('Neo.') ? { code, message: error.message } : findServerError(error.cause);
}

const hasCode = (error: unknown, pattern: RegExp): boolean => pattern.test(findServerError(error)?.code ?? '');

export const isDuplicate = (error: unknown): boolean =>
  errorCode(error) === 'Neo.ClientError.Schema.ConstraintValidationFailed';

/** The driver sends a number as a float, and a bigint as an integer. */
export const int = BigInt;

/** Without the driver's own types: a time is ISO text, and a node its properties. */
function plain(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(plain);
  if (neo4j.isDateTime(value)) return value.toStandardDate().toISOString();
  if (neo4j.isNode(value) || neo4j.isRelationship(value)) return plain(value.properties);
  if (neo4j.isPath(value)) return plain([value.start, ...value.segments.map(({ end }) => end)]);
  if (Object.getPrototypeOf(value) !== Object.prototype) return String(value);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, plain(item)]));
}

export const toRow = <Row>(record: Neo4jRecord): Row => plain(record.toObject()) as Row;

const unavailable = (why: string, cause?: unknown): Refusal =>
  new StoreUnavailable(`The Neo4j database is unavailable: ${why}.`, cause);

/** One database. Each query is a transaction of its own, sent to the leader. */
export class Graph {
  readonly #driver: Driver;
  readonly #settings: Neo4jSettings;
  /** With these, a member of a cluster answers only once it has all that this process has written or read. */
  #bookmarks = neo4j.bookmarkManager();

  constructor(settings: Neo4jSettings) {
    this.#settings = settings;
    this.#driver = neo4j.driver(
      settings.uri,
      settings.password === undefined ? undefined : neo4j.auth.basic(settings.user, settings.password),
      {
        disableLosslessIntegers: true,
        connectionTimeout: CONNECT_MS,
        connectionAcquisitionTimeout: CONNECT_MS * 2,
        connectionLivenessCheckTimeout: 60_000,
        notificationFilter: { minimumSeverityLevel: 'OFF' },
        telemetryDisabled: true,
      },
    );
  }

  async query<Row = unknown>(cypher: string, parameters: Parameters = {}, seconds = QUICK_SECONDS): Promise<Row[]> {
    const { records } = await this.withSession('WRITE', seconds, (session) => session.run(cypher, parameters));
    return records.map(toRow<Row>);
  }

  /** The first column of each row. */
  async column<Value>(cypher: string, parameters?: Parameters, seconds?: number): Promise<Value[]> {
    return (await this.query<Record<string, Value>>(cypher, parameters, seconds)).map(
      (row) => Object.values(row)[0] as Value,
    );
  }

  /** `work` is done again, after a growing delay, while it fails in a way that changed nothing and will pass. */
  async withSession<Result>(
    mode: 'READ' | 'WRITE',
    seconds: number,
    work: (session: Session) => PromiseLike<Result>,
  ): Promise<Result> {
    const deadline = performance.now() + RETRY_FOR_MS;
    for (let delay = RETRY_DELAY_MS.first; ; delay = Math.min(delay * 2, RETRY_DELAY_MS.longest)) {
      try {
        return await this.#attempt(mode, seconds, work);
      } catch (error) {
        const isBadBookmark = hasCode(error, BAD_BOOKMARK);
        if (isBadBookmark) this.#bookmarks = neo4j.bookmarkManager();
        const willPass = isBadBookmark || hasCode(error, ROLLED_BACK) || NO_LEADER.test((error as Error).message);
        if (!willPass || performance.now() > deadline) throw this.#explain(error);
      }
      await sleep(delay * (0.5 + Math.random()));
    }
  }

  async #attempt<Result>(
    mode: 'READ' | 'WRITE',
    seconds: number,
    work: (session: Session) => PromiseLike<Result>,
  ): Promise<Result> {
    const session = this.#driver.session({
      database: this.#settings.database,
      defaultAccessMode: mode,
      bookmarkManager: this.#bookmarks,
      fetchSize: mode === 'READ' ? 1_000 : -1,
    });
    let timer: NodeJS.Timeout | undefined;
    const silence = new Promise<never>((_, reject) => {
      timer = setTimeout(() => {
        // It may be waiting for a bookmark that it will never reach.
        this.#bookmarks = neo4j.bookmarkManager();
        reject(unavailable(`it has not answered for ${seconds} s`));
      }, seconds * 1000);
    });
    try {
      return await Promise.race([work(session), silence]);
    } finally {
      clearTimeout(timer);
      // Not awaited: on a connection that has gone silent, closing is silent too.
      session.close().catch(() => {});
    }
  }

  #explain(error: unknown): unknown {
    const [code = '', { message }] = [errorCode(error), error as Error];
    if (/too large to index/.test(message))
      return new Refusal('limit_exceeded', 'A name is over the 8,000 bytes that Neo4j can index.');
    if (!UNAVAILABLE.test(code)) return error;
    // With routing, the driver reports a failed discovery, and keeps the reason beneath it.
    const reason = /E[A-Z]{4,}|certificate/.exec(
      `${((error as Error).cause as Error | undefined)?.message} ${message}`,
    )?.[0];
    const unreached =
      reason === 'certificate'
        ? 'its certificate is not trusted'
        : `it cannot be reached (${reason ?? 'no connection'})`;
    const cause = findServerError(error)?.message.replace(/\.$/, '') ?? unreached;
    return unavailable(cause, error);
  }

  close(): Promise<void> {
    return this.#driver.close();
  }
}
