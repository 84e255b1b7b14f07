import { nodeFor } from '../../engine/nodes.ts';
import type { Node } from '../../engine/outcome-schema.ts';
import { Refusal } from '../../engine/refusal.ts';
import type { SkillFile } from '../../format/files.ts';
import { type ManifestEntry, parseRef, revisionId } from '../../format/revision.ts';
import { branchFor } from '../../format/steps/router.ts';
import { getBranchKey, getExits } from '../../format/steps.ts';
import { own } from '../../format/values.ts';
import { quote } from '../../format/wording.ts';
import { authorize } from '../../protocol/access/authorize.ts';
import type {
  Capabilities,
  CatalogEntry,
  PeekRequest,
  RevisionInfo,
  RevisionSummary,
  SearchHit,
} from '../../protocol/catalog/catalog.ts';
import { describeProcedure } from '../../protocol/catalog/describe.ts';
import type { Page, PageQuery } from '../../protocol/paging.ts';
import type { NameRecord, RevisionRecord, RevisionRef, Store } from '../../store/store.ts';
import type { Caller } from '../access/caller.ts';
import type { Directory } from '../access/directory.ts';
import type { Procedures } from './procedures.ts';
import { latestRevision, resolve, resolvedRevision } from './resolve.ts';
import { searchWords } from './search-words.ts';

const EXACT_NAME_BONUS = 100;

const toRevisionSummary = ({ revision, published_at, published_by, retired }: RevisionRecord): RevisionSummary => ({
  revision,
  published_at,
  published_by,
  retired,
});

const toCatalogEntry = (record: NameRecord): CatalogEntry => ({
  name: record.name,
  description: (resolvedRevision(record) ?? record.revisions[0])?.description ?? '',
  pinned: record.pinned,
  latest: latestRevision(record)?.revision ?? null,
  revisions: record.revisions.map(toRevisionSummary),
});

/** Reading the catalog. A `ref` is `name`, `name@latest` or `name@revision`. */
export class Catalog {
  readonly #store: Store;
  readonly #directory: Directory;
  readonly #procedures: Procedures;

  constructor(store: Store, directory: Directory, procedures: Procedures) {
    this.#store = store;
    this.#directory = directory;
    this.#procedures = procedures;
  }

  async list(caller: Caller, query: PageQuery): Promise<Page<CatalogEntry>> {
    authorize(caller, 'catalog.read');
    const { items, next } = await this.#store.catalog.names(query);
    return { items: items.map(toCatalogEntry), next };
  }

  async search(caller: Caller, query: string, limit: number): Promise<SearchHit[]> {
    authorize(caller, 'catalog.read');
    const hits = await this.#store.catalog.search(searchWords(query), limit);
    const name = query.trim().toLowerCase().replace(/\s+/g, '-');
    const named = await this.#directory.name(name);
    const exact = named && resolvedRevision(named);
    if (!exact) return hits;
    const score = EXACT_NAME_BONUS + (hits[0]?.score ?? 0);
    const others = hits.filter((hit) => hit.name !== name);
    return [{ name, revision: exact.revision, description: exact.description, score }, ...others].slice(0, limit);
  }

  async #find(caller: Caller, ref: string): Promise<RevisionRef & { record: RevisionRecord }> {
    authorize(caller, 'catalog.read');
    const { name, revision } = parseRef(ref);
    const { found } = await resolve(this.#directory, name, revision);
    return { name, revision: found.revision, record: found };
  }

  async info(caller: Caller, ref: string): Promise<RevisionInfo> {
    const found = await this.#find(caller, ref);
    const [procedure, manifest] = await Promise.all([this.#procedures.get(found), this.#store.catalog.manifest(found)]);
    return { ...describeProcedure(procedure, found.revision, manifest), ...toRevisionSummary(found.record) };
  }

  async manifest(caller: Caller, ref: string): Promise<ManifestEntry[]> {
    return this.#store.catalog.manifest(await this.#find(caller, ref));
  }

  async file(caller: Caller, ref: string, path: string): Promise<SkillFile> {
    const found = await this.#find(caller, ref);
    const [file] = await this.#store.catalog.files(found, [path]);
    if (!file) throw new Refusal('not_found', `${revisionId(found)} has no file ${quote(path)}.`, { location: path });
    return file;
  }

  async contents(
    caller: Caller,
    ref: string,
  ): Promise<RevisionRef & { manifest: ManifestEntry[]; files: SkillFile[] }> {
    const found = await this.#find(caller, ref);
    const [manifest, files] = await Promise.all([
      this.#store.catalog.manifest(found),
      this.#store.catalog.files(found),
    ]);
    return { name: found.name, revision: found.revision, manifest, files };
  }

  async capabilities(caller: Caller, ref: string): Promise<Capabilities> {
    const { name, revision } = await this.#find(caller, ref);
    return { name, revision, executes_scripts: false, persists_runs: true, governance: true };
  }

  /** The step that follows `after`, through the routers whose keys `payload` has. */
  async peek(caller: Caller, ref: string, { after, payload }: PeekRequest): Promise<Node> {
    const procedure = await this.#procedures.get(await this.#find(caller, ref));
    if (after === undefined || after === null) return nodeFor(procedure, procedure.start.name);
    const unfit = (message: string, key: string): Refusal =>
      new Refusal('invalid_input', message, { missing: [], invalid: [key] });
    if (!procedure.has(after)) throw unfit(`${procedure.meta.name} has no step ${quote(after)}.`, 'after');

    let step = procedure.step(after);
    if (step === procedure.end) throw unfit(`Nothing follows the end step ${quote(after)}.`, 'after');
    if ('inputs_to' in step) step = procedure.step(step.inputs_to);
    for (const passed = new Set<string>(); !passed.has(step.name); ) {
      passed.add(step.name);
      const key = getBranchKey(step);
      const value = key === undefined ? undefined : own(payload, key);
      if (key === undefined || value === undefined) break;
      const exit = getExits(step).find((each) => each.value === branchFor(value));
      if (!exit) throw unfit(`Router ${quote(step.name)} has no branch for ${quote(branchFor(value))}.`, key);
      step = procedure.step(exit.to);
    }
    return nodeFor(procedure, step.name);
  }
}
