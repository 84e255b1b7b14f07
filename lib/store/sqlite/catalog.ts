import type { SkillFile } from '../../format/files.ts';
import type { Definition } from '../../format/procedure.ts';
import type { ManifestEntry } from '../../format/revision.ts';
import type { SearchHit } from '../../protocol/catalog/catalog.ts';
import { type Page, type PageQuery, toPage } from '../../protocol/paging.ts';
import { buildSearchText, indexable, SEARCH_WEIGHTS, unfinishedWord } from '../search-text.ts';
import type { CatalogStore, NameRecord, RevisionRecord, RevisionRef, Write } from '../store.ts';
import { type Connection, jsonList, query } from './connection.ts';

/** FTS5's own `ORDER BY rank` sorts every hit, where this keeps only the best. */
const SEARCH = `
  SELECT names.name, search.revision, revisions.description, hits.score
  FROM (
    SELECT rowid, -bm25(search, ${Object.values(SEARCH_WEIGHTS).join(', ')}) AS score FROM search
    WHERE search MATCH ? ORDER BY score DESC LIMIT ?
  ) AS hits
  JOIN search ON search.rowid = hits.rowid
  JOIN names ON names.pk = hits.rowid
  JOIN revisions ON revisions.name = names.name AND revisions.revision = search.revision
  ORDER BY hits.score DESC, names.name`;

const selectFiles = ({ name, revision }: RevisionRef) =>
  query.selectFrom('files').where('name', '=', name).where('revision', '=', revision).orderBy('path');

export class SqliteCatalog implements CatalogStore {
  readonly #db: Connection;

  constructor(db: Connection) {
    this.#db = db;
  }

  async name(name: string): Promise<NameRecord | undefined> {
    return this.#withRevisions(this.#db.all(query.selectFrom('names').selectAll().where('name', '=', name)))[0];
  }

  async names({ limit, cursor = '' }: PageQuery): Promise<Page<NameRecord>> {
    const rows = this.#db.all(
      query
        .selectFrom('names')
        .selectAll()
        .where('name', '>', cursor)
        .orderBy('name')
        .limit(limit + 1),
    );
    return toPage(this.#withRevisions(rows), limit, ({ name }) => name);
  }

  /** `names` is an unbroken stretch of the catalog, in order. */
  #withRevisions(names: { name: string; pinned: string | null }[]): NameRecord[] {
    const records = new Map(
      names.map(({ name, pinned }) => [name, { name, pinned, revisions: [] as RevisionRecord[] }]),
    );
    const rows = this.#db.all(
      query
        .selectFrom('revisions')
        .selectAll()
        .where('name', '>=', names[0]?.name ?? '')
        .where('name', '<=', names.at(-1)?.name ?? '')
        .orderBy('position', 'desc'),
    );
    for (const { name, published_by, retired, ...row } of rows) {
      records.get(name)?.revisions.push({ ...row, published_by: JSON.parse(published_by), retired: retired === 1 });
    }
    return [...records.values()];
  }

  async search(words: readonly string[], limit: number): Promise<SearchHit[]> {
    // Quoted, a word is never an operator.
    const phrases = words.map((word) => `"${indexable(word).replaceAll('"', '""')}"`);
    if (unfinishedWord(words)) phrases.push(`${phrases.at(-1)}*`);
    return words.length > 0 ? (this.#db.prepare(SEARCH).all(phrases.join(' OR '), limit) as SearchHit[]) : [];
  }

  async definition(ref: RevisionRef): Promise<Definition | undefined> {
    return this.#definition(ref);
  }

  #definition({ name, revision }: RevisionRef): Definition | undefined {
    const row = this.#db.first(
      query.selectFrom('definitions').select('definition').where('name', '=', name).where('revision', '=', revision),
    );
    return row && JSON.parse(row.definition);
  }

  async manifest(ref: RevisionRef): Promise<ManifestEntry[]> {
    return this.#db.all(selectFiles(ref).select(['path', 'size', 'sha256', 'mode']));
  }

  async files(ref: RevisionRef, paths?: readonly string[]): Promise<SkillFile[]> {
    const all = selectFiles(ref).innerJoin('blobs', 'blobs.sha256', 'files.sha256').select(['path', 'bytes', 'mode']);
    return this.#db.all(paths ? all.where('path', 'in', jsonList(paths)) : all);
  }

  putContent({ name, revision, definition, files }: Extract<Write, { put: 'content' }>): void {
    this.#db.run(query.replaceInto('definitions').values({ name, revision, definition: JSON.stringify(definition) }));
    for (const { path, size, sha256, mode, bytes } of files) {
      this.#db.run(query.insertInto('blobs').orIgnore().values({ sha256, bytes }));
      this.#db.run(query.replaceInto('files').values({ name, revision, path, size, sha256, mode }));
    }
  }

  putRevision(name: string, record: RevisionRecord): void {
    const stored = { published_by: JSON.stringify(record.published_by), retired: Number(record.retired) };
    this.#db.run(query.replaceInto('revisions').values({ name, ...record, ...stored }));
  }

  putName({ name, pinned, resolved }: Extract<Write, { put: 'name' }>): void {
    const row = this.#db.first(
      query
        .insertInto('names')
        .values({ name, pinned })
        .onConflict((conflict) => conflict.column('name').doUpdateSet({ pinned }))
        .returning('pk'),
    );
    this.#db.prepare('DELETE FROM search WHERE rowid = ?').run(row?.pk ?? null);
    const definition = resolved && this.#definition({ name, revision: resolved });
    if (!definition) return;
    this.#db
      .prepare(
        `INSERT INTO search (rowid, title, summary, purpose, triggers, revision)
         VALUES (:pk, :title, :summary, :purpose, :triggers, :resolved)`,
      )
      .run({ ...row, ...buildSearchText(definition), resolved });
  }
}
