import type { SealedEntry } from '../../engine/log/chain.ts';
import { type Page, type PageQuery, toPage } from '../../protocol/paging.ts';
import { positionRange } from '../cursor.ts';
import {
  type Append,
  RECEIPTS_FORGOTTEN_AT_ONCE,
  type Receipt,
  type RunFilter,
  type RunRow,
  type RunStore,
} from '../store.ts';
import { pattern } from './access.ts';
import type { AppendQueue } from './append-queue.ts';
import { type Graph, int, LONG_SECONDS, type Parameters } from './graph.ts';
import { RUN_ROW, receiptId, receiptNode, type StoredRun, toRunRow } from './run-nodes.ts';

/** A run is stamped before its transaction commits, so the feed looks back far enough to see it land. */
const FEED_OVERLAP_MS = 2_000;

const RECEIPT = 'receipt {.actor_id, .key, .fingerprint, .run_id, .from_version, .to_version, .created_at}';
export const SEALED_ENTRY = 'entry {.header, payload: entry.entry, .hash}';

export async function findRuns(graph: Graph, match: string, parameters: Parameters): Promise<RunRow[]> {
  return (await graph.column<StoredRun>(`${match} RETURN ${RUN_ROW}`, parameters)).map(toRunRow);
}

/**
 * The runs that a filter admits, in order, as `run`. The planner cannot know that most runs are done,
 * so it is told which index to walk; naming that index's first key in ORDER BY lets it skip the sort.
 */
export function matchRuns(filter: RunFilter): { match: string; parameters: Parameters } {
  const { name, revision, starter, awaiting, limit, order } = filter;
  const status = filter.status ?? (awaiting && (awaiting === 'claim' || awaiting === 'script' ? 'running' : 'paused'));
  const wanted = {
    standing: status === 'done' ? undefined : status,
    name,
    starter_id: starter,
    status,
    revision,
    awaiting,
  };
  const leading = (['standing', 'name', 'starter_id'] as const).find((key) => wanted[key] !== undefined);
  const keys = leading ? [leading, 'position'] : ['position'];
  const { from, to } = positionRange(filter);
  return {
    match: `MATCH (run:Run ${pattern(wanted)}) USING INDEX run:Run(${keys})
      WHERE run.position >= $from AND run.position < $to
      WITH run ORDER BY ${keys.map((key) => `run.${key} ${order === 'oldest' ? 'ASC' : 'DESC'}`)} LIMIT $limit`,
    parameters: { ...wanted, from: int(from), to: int(to), limit: int(limit) },
  };
}

export class Neo4jRuns implements RunStore {
  readonly #graph: Graph;
  readonly #appends: AppendQueue;

  constructor(graph: Graph, appends: AppendQueue) {
    this.#graph = graph;
    this.#appends = appends;
  }

  append(append: Append): Promise<boolean> {
    return this.#appends.add(append);
  }

  async row(id: string): Promise<RunRow | undefined> {
    return (await findRuns(this.#graph, 'MATCH (run:Run {id: $id})', { id }))[0];
  }

  log(id: string, from: number, to: number): Promise<SealedEntry[]> {
    return this.#graph.column(
      `MATCH (run:Run {id: $id})
       MATCH (entry:Entry {run: run.position}) WHERE entry.seq >= $from AND entry.seq < $to
       WITH entry ORDER BY entry.seq RETURN ${SEALED_ENTRY}`,
      { id, from: int(from), to: int(to) },
      LONG_SECONDS,
    );
  }

  async list(filter: RunFilter): Promise<Page<RunRow>> {
    const { match, parameters } = matchRuns({ ...filter, limit: filter.limit + 1 });
    return toPage(await findRuns(this.#graph, match, parameters), filter.limit, ({ position }) => String(position));
  }

  async changedSince(since: number | undefined, limit: number): Promise<{ rows: RunRow[]; mark: number }> {
    const [{ rows = [], mark = 0 } = {}] = await this.#graph.query<{ rows: StoredRun[]; mark: number }>(
      `RETURN timestamp() AS mark, COLLECT { MATCH (run:Run) WHERE run.touched >= $since RETURN ${RUN_ROW} LIMIT $limit } AS rows`,
      { since: since === undefined ? null : int(since - FEED_OVERLAP_MS), limit: int(limit + 1) },
    );
    return { rows: rows.map(toRunRow), mark };
  }

  async receipt(actorId: string, key: string): Promise<Receipt | undefined> {
    return (
      await this.#graph.column<Receipt>(`MATCH (receipt:Receipt {id: $id}) RETURN ${RECEIPT}`, {
        id: receiptId(actorId, key),
      })
    )[0];
  }

  async receipts({ limit, cursor = '' }: PageQuery): Promise<Page<Receipt>> {
    const rows = await this.#graph.column<Receipt>(
      `MATCH (receipt:Receipt) WHERE receipt.id > $cursor WITH receipt ORDER BY receipt.id LIMIT $limit RETURN ${RECEIPT}`,
      { cursor, limit: int(limit + 1) },
    );
    return toPage(rows, limit, ({ actor_id, key }) => receiptId(actor_id, key));
  }

  async putReceipts(receipts: readonly Receipt[]): Promise<void> {
    await this.#graph.query(
      'UNWIND $receipts AS each CREATE (receipt:Receipt) SET receipt = each, receipt.created_at = datetime(each.created_at)',
      {
        receipts: receipts.map(receiptNode),
      },
    );
  }

  async forgetReceipts(time: string): Promise<void> {
    await this.#graph.query(
      'MATCH (receipt:Receipt) WHERE receipt.created_at < datetime($time) WITH receipt LIMIT $limit DELETE receipt',
      {
        time,
        limit: int(RECEIPTS_FORGOTTEN_AT_ONCE),
      },
    );
  }

  async extendLease(id: string, version: number, until: string): Promise<boolean> {
    const extended = await this.#graph.query(
      `MATCH (run:Run {id: $id}) SET run.renewed_at = timestamp()
       WITH run WHERE run.version = $version
       SET run.lease_expires = datetime($until) RETURN true`,
      { id, version: int(version), until },
    );
    return extended.length > 0;
  }

  leasesExpiredBy(time: string): Promise<RunRow[]> {
    return findRuns(
      this.#graph,
      "MATCH (run:Run {standing: 'running'}) WHERE run.position >= 0 AND run.lease_expires <= datetime($time)",
      { time },
    );
  }
}
