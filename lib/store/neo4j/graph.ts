import neo4j, { type Driver, type Record as Neo4jRecord, type Session } from 'neo4j-driver';
import { Refusal } from '../../engine/refusal.ts';
import { errorCode } from '../../host/files.ts';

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
const DEADLOCK_RETRIES = 5;
const BUSY =
  /^Neo\.(TransientError\.Transaction\.(DeadlockDetected|LockClientStopped)|ClientError\.Cluster\.NotALeader)/;
const UNREACHABLE =
  /^(ServiceUnavailable|SessionExpired|N\/A|Neo\.TransientError\.|Neo\.ClientError\.(Security|Database)\.)/;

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

/** One database. Each query is a transaction of its own, sent to the leader, so that what was acknowledged is always read. */
export class Graph {
  readonly #driver: Driver;
  readonly #settings: Neo4jSettings;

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
    for (let attempt = 0; ; attempt++) {
      try {
        return (await this.withSession('WRITE', seconds, (session) => session.run(cypher, parameters))).records.map(
          toRow<Row>,
        );
      } catch (error) {
        // Only these are sure to have been rolled back. After a lost connection, the commit may have landed.
        if (attempt >= DEADLOCK_RETRIES || !BUSY.test(errorCode((error as Error).cause) ?? '')) throw error;
      }
    }
  }

  /** The first column of each row. */
  async column<Value>(cypher: string, parameters?: Parameters, seconds?: number): Promise<Value[]> {
    return (await this.query<Record<string, Value>>(cypher, parameters, seconds)).map(
      (row) => Object.values(row)[0] as Value,
    );
  }

  async withSession<Result>(
    mode: 'READ' | 'WRITE',
    seconds: number,
    work: (session: Session) => PromiseLike<Result>,
  ): Promise<Result> {
    const session = this.#driver.session({
      database: this.#settings.database,
      defaultAccessMode: mode,
      fetchSize: mode === 'READ' ? 1_000 : -1,
    });
    let timer: NodeJS.Timeout | undefined;
    const silence = new Promise<never>((_, reject) => {
      timer = setTimeout(() => reject(this.#unavailable(`it has not answered for ${seconds} s`)), seconds * 1000);
    });
    try {
      return await Promise.race([work(session), silence]);
    } catch (error) {
      throw this.#explain(error);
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
    if (!UNREACHABLE.test(code) && !BUSY.test(code)) return error;
    // With routing, the driver reports a failed discovery, and keeps the reason beneath it.
    const reason = /E[A-Z]{4,}|certificate/.exec(
      `${((error as Error).cause as Error | undefined)?.message} ${message}`,
    )?.[0];
    const unreached =
      reason === 'certificate'
        ? 'its certificate is not trusted'
        : `it cannot be reached (${reason ?? 'no connection'})`;
    const cause = code.startsWith('Neo.') ? message.replace(/\.$/, '') : unreached;
    return Object.assign(this.#unavailable(cause), { cause: error });
  }

  #unavailable(cause: string): Refusal {
    return new Refusal('unavailable', `The Neo4j database is unavailable: ${cause}.`);
  }

  close(): Promise<void> {
    return this.#driver.close();
  }
}
