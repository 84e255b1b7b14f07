import { setImmediate as nextTurn } from 'node:timers/promises';
import { Refusal } from '../../engine/refusal.ts';
import { LONGEST_SKILL_NAME, NAME_PATTERN, NAME_RULE } from '../../format/names.ts';
import type { Definition } from '../../format/procedure.ts';
import { revisionId } from '../../format/revision.ts';
import { type JsonObject, own } from '../../format/values.ts';
import { didYouMean, quote } from '../../format/wording.ts';
import { authorize } from '../../protocol/access/authorize.ts';
import {
  type GovernanceQuery,
  QUERIES,
  type QueryListing,
  type QueryName,
  type RemovedQuery,
  type RowOf,
  type StoreQueryRequest,
} from '../../protocol/governance/governance.ts';
import { everyPage } from '../../protocol/paging.ts';
import type { CypherRunner, NameRecord, RevisionRef, StoredQuery } from '../../store/store.ts';
import type { Caller } from '../access/caller.ts';
import { findName, resolvedRevision, resolveSubject } from '../catalog/resolve.ts';
import type { Dependencies } from '../dependencies.ts';
import { approvals } from './approvals.ts';
import { calibration } from './calibration.ts';
import { activity, repeatedCycles, traffic, untakenBranches } from './path-queries.ts';
import { failingScripts, manualDecisions, overriddenDecisions } from './rate-queries.ts';
import { STRUCTURE_QUERIES } from './structure-queries.ts';

type Answerer<Row> = (deps: Dependencies, query: GovernanceQuery) => Promise<Row[]>;

const NAMES_AT_ONCE = 50;

/** What each name resolves to, or the one name or revision that the query asks about. */
async function* resolvedRevisions(
  { store, directory }: Dependencies,
  { name, revision }: GovernanceQuery,
): AsyncGenerator<RevisionRef> {
  const toRefs = (records: NameRecord[]): RevisionRef[] =>
    records.flatMap((record) => {
      const found =
        revision === undefined ? resolvedRevision(record) : record.revisions.find((each) => each.revision === revision);
      return found ? [{ name: record.name, revision: found.revision }] : [];
    });
  if (name !== undefined) return yield* toRefs([await findName(directory, name)]);
  for await (const records of everyPage((cursor) => store.catalog.names({ limit: NAMES_AT_ONCE, cursor }))) {
    yield* toRefs(records);
    await nextTurn();
  }
}

const overCatalog =
  <Finding>(find: (definition: Definition) => Finding[]): Answerer<RevisionRef & Finding> =>
  async (deps, query) => {
    const rows: (RevisionRef & Finding)[] = [];
    for await (const ref of resolvedRevisions(deps, query)) {
      const definition = (await deps.store.catalog.definition(ref)) as Definition;
      if (rows.push(...find(definition).map((finding) => ({ ...ref, ...finding }))) >= query.limit) break;
    }
    return rows;
  };

const BUILT_IN: { [Name in QueryName]: Answerer<RowOf<Name>> } = {
  'overridden-decisions': overriddenDecisions,
  calibration,
  approvals,
  'manual-decisions': manualDecisions,
  'failing-scripts': failingScripts,
  'missing-fields': overCatalog(STRUCTURE_QUERIES['missing-fields']),
  'untaken-branches': untakenBranches,
  'empty-results': overCatalog(STRUCTURE_QUERIES['empty-results']),
  'unused-data': overCatalog(STRUCTURE_QUERIES['unused-data']),
  cycles: overCatalog(STRUCTURE_QUERIES.cycles),
  'repeated-cycles': repeatedCycles,
  traffic,
  activity,
};

const toListing = ({ name, description, cypher }: StoredQuery): QueryListing => ({
  query: name,
  description,
  builtin: false,
  path: `/governance/${name}`,
  cypher,
});

/** Questions about the whole catalog and its runs. A built-in query gives the same rows on every store. */
export class Governance {
  readonly #deps: Dependencies;

  constructor(deps: Dependencies) {
    this.#deps = deps;
  }

  async list(caller: Caller): Promise<QueryListing[]> {
    authorize(caller, 'governance.read');
    const { store } = this.#deps;
    const builtIn = Object.entries(QUERIES).map(([query, { description }]) => ({
      query,
      description,
      builtin: true,
      path: `/governance/${query}`,
    }));
    return [...builtIn, ...(store.cypher ? await store.storedQueries() : []).map(toListing)];
  }

  async rows(caller: Caller, name: string, asked: GovernanceQuery): Promise<JsonObject[]> {
    authorize(caller, 'governance.read');
    const query = { ...asked, ...(await resolveSubject(this.#deps.directory, asked)) };
    const builtIn = own<Answerer<JsonObject>>(BUILT_IN, name);
    if (builtIn) return (await builtIn(this.#deps, query)).slice(0, query.limit);

    const { cypher } = await this.#stored(name);
    const ids: string[] = [];
    if (cypher.includes('$ids'))
      for await (const ref of resolvedRevisions(this.#deps, query)) ids.push(revisionId(ref));
    const { window, limit, repeats } = query;
    return this.#cypher().run(
      cypher,
      { name: query.name ?? null, revision: query.revision ?? null, window, limit, repeats, ids },
      limit,
    );
  }

  async store(caller: Caller, name: string, { description, cypher }: StoreQueryRequest): Promise<QueryListing> {
    authorize(caller, 'governance.store');
    const runner = this.#cypher();
    if (!NAME_PATTERN.test(name) || name.length > LONGEST_SKILL_NAME || Object.hasOwn(QUERIES, name)) {
      throw new Refusal('invalid_query', `A query's name must be ${NAME_RULE}, and not that of a built-in query.`);
    }
    await runner.check(cypher);
    const record = { name, description, cypher };
    return this.#deps.directory.change(caller.credential, async (admin) => {
      authorize(admin, 'governance.store');
      return {
        result: toListing(record),
        log: { action: 'store_query', detail: record },
        writes: [{ put: 'query', name, record }],
      };
    });
  }

  remove(caller: Caller, name: string): Promise<RemovedQuery> {
    return this.#deps.directory.change(caller.credential, async (admin) => {
      authorize(admin, 'governance.store');
      this.#cypher();
      if (Object.hasOwn(QUERIES, name))
        throw new Refusal('invalid_query', `${quote(name)} is built in, and cannot be removed.`);
      await this.#stored(name);
      return {
        result: { query: name, removed: true },
        log: { action: 'remove_query', detail: { name } },
        writes: [{ put: 'query', name, record: null }],
      };
    });
  }

  async #stored(name: string): Promise<StoredQuery> {
    const stored = await this.#deps.store.storedQueries();
    const found = stored.find((query) => query.name === name);
    if (found) return found;
    const names = [...Object.keys(QUERIES), ...stored.map((query) => query.name)];
    throw new Refusal('not_found', `There is no governance query ${quote(name)}.${didYouMean(name, names)}`);
  }

  #cypher(): CypherRunner {
    const { cypher, backend } = this.#deps.store;
    if (!cypher)
      throw new Refusal('not_supported', `Stored Cypher needs the neo4j backend, and this server's is ${backend}.`);
    return cypher;
  }
}
