import type { Plan, Session } from 'neo4j-driver';
import { Refusal, type RefusalKind } from '../../engine/refusal.ts';
import { checkJson } from '../../engine/values/json.ts';
import type { JsonObject } from '../../format/values.ts';
import type { CypherRunner } from '../store.ts';
import { findServerError, type Graph, int, type Parameters, toRow } from './graph.ts';

const LIMIT_SECONDS = 30;

/** A query that only reads can still fetch a URL, or call a procedure that does anything at all. */
function reachesOut({ operatorType, arguments: { Details = '' }, children }: Plan): boolean {
  const callsOther = operatorType.startsWith('ProcedureCall') && !Details.startsWith('db.index.fulltext.query');
  return /^(LoadCSV|Show|Terminate)/.test(operatorType) || callsOther || children.some(reachesOut);
}

/** Whole numbers go as integers, which LIMIT needs. */
const typed = (parameters: JsonObject): Parameters =>
  Object.fromEntries(
    Object.entries(parameters).map(([name, value]) => [name, typeof value === 'number' ? int(value) : value]),
  );

export class Neo4jCypher implements CypherRunner {
  readonly #graph: Graph;
  readonly #seconds: number;

  constructor(graph: Graph, seconds = LIMIT_SECONDS) {
    this.#graph = graph;
    this.#seconds = seconds;
  }

  /** The database itself refuses a write in a session for reading, and ends a query at its time limit. */
  async #reading<Result>(kind: RefusalKind, work: (session: Session) => PromiseLike<Result>): Promise<Result> {
    try {
      return await this.#graph.withSession('READ', this.#seconds + 10, work);
    } catch (error) {
      const { code = '', message = '' } = findServerError(error) ?? {};
      if (/TransactionTimedOut|Transaction\.Terminated/.test(code))
        throw new Refusal(kind, `The query was stopped at the limit of ${this.#seconds} s.`);
      throw /^Neo\.\w+\.(Statement|Procedure)\.|MemoryPool|Security\.Forbidden/.test(code)
        ? new Refusal(kind, message)
        : error;
    }
  }

  async check(cypher: string): Promise<void> {
    const { summary } = await this.#reading('invalid_query', (session) => session.run(`EXPLAIN ${cypher}`));
    if (summary.queryType !== 'r' || !summary.plan || reachesOut(summary.plan)) {
      throw new Refusal(
        'invalid_query',
        'A stored query may only read the graph: no writes, no LOAD CSV, and no procedures but full-text search.',
      );
    }
  }

  async run(cypher: string, parameters: JsonObject, limit: number): Promise<JsonObject[]> {
    return this.#reading('query_failed', async (session) => {
      const rows: JsonObject[] = [];
      for await (const record of session.run(cypher, typed(parameters), { timeout: this.#seconds * 1000 })) {
        const row = toRow<JsonObject>(record);
        // The driver gives an integer past 2^53 as Infinity, which JSON would write as null.
        checkJson(row, `Row ${rows.length + 1}`, 'query_failed');
        if (rows.push(row) >= limit) break;
      }
      return rows;
    });
  }
}
