import type { SealedEntry } from '../../engine/log/chain.ts';
import { statusWhileAwaiting } from '../../engine/run.ts';
import { type Page, type PageQuery, toPage } from '../../protocol/paging.ts';
import { positionRange } from '../cursor.ts';
import type { Append, Receipt, RunFilter, RunRow, RunStore } from '../store.ts';
import { pattern } from './access.ts';
import type { AppendQueue } from './append-queue.ts';
import { type Graph, int, LONG_SECONDS, type Parameters } from './graph.ts';
import { LOCK_FEED, RUN_ROW, receiptId, receiptNode, type StoredRun, toRunRow } from './run-nodes.ts';

const RECEIPT = 'receipt {.actor_id, .key, .fingerprint, .run_id, .from_version, .to_version, .created_at}';
export const SEALED_ENTRY = 'entry {.header, payload: entry.entry, .hash}';

async function findRuns(graph: Graph, match: string, parameters: Parameters): Promise<RunRow[]> {
  return (await graph.column<StoredRun>(`${match} RETURN ${RUN_ROW}`, parameters)).map(toRunRow);
}

const CONDITIONS = {
  delegatedOrStarter: '(run.delegated OR run.starter_id = $delegatedOrStarter)',
  steps: 'run.step IN $steps',
  except: "NOT run.name + '@' + run.revision IN $except AND NOT run.id + '@' + run.version IN $except",
  exceptWorkers: "NOT coalesce(run.worker, '') IN $exceptWorkers",
};

/**
 * The runs that a filter admits, in order, as `run`. The planner cannot know that most runs are done,
 * so it is told which index to walk; naming that index's first key in ORDER BY lets it skip the sort.
 */
export function matchRuns(filter: RunFilter): { match: string; parameters: Parameters } {
  const { name, revision, starter, awaiting, delegated, limit, order } = filter;
  const status = filter.status ?? (awaiting && statusWhileAwaiting(awaiting));
  const wanted = {
    standing: status === 'done' ? undefined : status,
    name,
    starter_id: starter,
    status,
    revision,
    awaiting,
    delegated,
  };
  const conditions = (Object.keys(CONDITIONS) as (keyof typeof CONDITIONS)[]).filter(
    (key) => filter[key] !== undefined,
  );
  const leading = (['standing', 'name', 'starter_id'] as const).find((key) => wanted[key] !== undefined);
  const keys = leading ? [leading, 'position'] : ['position'];
  const { from, to } = positionRange(filter);
  return {
    match: `MATCH (run:Run ${pattern(wanted)}) USING INDEX run:Run(${keys})
      WHERE run.position >= $from AND run.position < $to ${conditions.map((key) => `AND ${CONDITIONS[key]}`).join(' ')}
      WITH run ORDER BY ${keys.map((key) => `run.${key} ${order === 'oldest' ? 'ASC' : 'DESC'}`)} LIMIT $limit`,
    parameters: {
      ...wanted,
      ...Object.fromEntries(conditions.map((key) => [key, filter[key]])),
      from: int(from),
      to: int(to),
      limit: int(limit),
    },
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

  log(id: string, from: number, to: number, maxLength = Number.MAX_SAFE_INTEGER): Promise<SealedEntry[]> {
    return this.#graph.column(
      `MATCH (run:Run {id: $id})
       MATCH (entry:Entry {run: run.position}) WHERE entry.seq >= $from AND entry.seq < $to
       WITH entry ORDER BY entry.seq
       WITH collect(entry) AS entries
       WITH entries, reduce(taken = [0, 0], each IN entries |
         CASE WHEN taken[1] < $maxLength THEN [taken[0] + 1, taken[1] + size(each.entry)] ELSE taken END)[0] AS count
       UNWIND entries[..count] AS entry RETURN ${SEALED_ENTRY}`,
      { id, from: int(from), to: int(to), maxLength: int(maxLength) },
      LONG_SECONDS,
    );
  }

  async list(filter: RunFilter): Promise<Page<RunRow>> {
    const { match, parameters } = matchRuns({ ...filter, limit: filter.limit + 1 });
    return toPage(await findRuns(this.#graph, match, parameters), filter.limit, ({ position }) => String(position));
  }

  /** With the feed's lock, every commit up to its number has landed, and no later one has begun to. */
  async changedSince(since: number | undefined, limit: number): Promise<{ rows: RunRow[]; mark: number }> {
    const [{ rows = [], mark = 0 } = {}] = await this.#graph.query<{ rows: StoredRun[]; mark: number }>(
      `${LOCK_FEED}
       WITH feed.sequence AS mark
       RETURN mark, COLLECT { MATCH (run:Run) WHERE run.sequence > $since RETURN ${RUN_ROW} LIMIT $limit } AS rows`,
      { since: since === undefined ? null : int(since), limit: int(limit + 1) },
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

  async forgetReceipts(time: string, limit: number): Promise<number> {
    const [count = 0] = await this.#graph.column<number>(
      'MATCH (receipt:Receipt) WHERE receipt.created_at < datetime($time) WITH receipt LIMIT $limit DELETE receipt RETURN count(*)',
      { time, limit: int(limit) },
    );
    return count;
  }
}
