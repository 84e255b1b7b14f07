import type { SkillFile } from '../../format/files.ts';
import type { Definition } from '../../format/procedure.ts';
import { type ManifestEntry, revisionId } from '../../format/revision.ts';
import type { SearchHit } from '../../protocol/catalog/catalog.ts';
import { type Page, type PageQuery, toPage } from '../../protocol/paging.ts';
import { indexable, SEARCH_WEIGHTS, unfinishedWord } from '../search-text.ts';
import type { CatalogStore, NameRecord, RevisionRecord, RevisionRef } from '../store.ts';
import { type Graph, int, LONG_SECONDS } from './graph.ts';
import { SEARCH_INDEX } from './schema.ts';

type StoredName = Omit<NameRecord, 'revisions'> & {
  revisions: (Omit<RevisionRecord, 'published_by'> & { published_by: string })[];
};

const NAME_RECORD = `
  RETURN name.name AS name, name.pinned AS pinned, COLLECT {
    MATCH (name)-[:HAS_REVISION]->(skill:Skill)
    RETURN skill {.revision, .description, .position, .published_at, .published_by, .retired} ORDER BY skill.position DESC
  } AS revisions`;

const toNameRecord = ({ revisions, ...name }: StoredName): NameRecord => ({
  ...name,
  revisions: revisions.map((record) => ({ ...record, published_by: JSON.parse(record.published_by) })),
});

/** In quotes, or as letters and digits alone, a word is never an operator of Lucene's. */
function luceneQuery(words: readonly string[]): string {
  const prefix = unfinishedWord(words)
    ?.toLowerCase()
    .match(/^[\p{L}\p{N}]+$/u)?.[0];
  const terms = [
    ...words.map((word) => `"${indexable(word).replace(/["\\]/g, ' ')}"`),
    ...(prefix ? [`${prefix}*`] : []),
  ].join(' ');
  return Object.entries(SEARCH_WEIGHTS)
    .map(([field, weight]) => `${field}:(${terms})^${weight}`)
    .join(' ');
}

export class Neo4jCatalog implements CatalogStore {
  readonly #graph: Graph;

  constructor(graph: Graph) {
    this.#graph = graph;
  }

  async name(name: string): Promise<NameRecord | undefined> {
    return (await this.#graph.query<StoredName>(`MATCH (name:Name {name: $name}) ${NAME_RECORD}`, { name })).map(
      toNameRecord,
    )[0];
  }

  async names({ limit, cursor = '' }: PageQuery): Promise<Page<NameRecord>> {
    const rows = await this.#graph.query<StoredName>(
      `MATCH (name:Name) WHERE name.name > $cursor WITH name ORDER BY name.name LIMIT $limit ${NAME_RECORD}`,
      { cursor, limit: int(limit + 1) },
    );
    return toPage(rows.map(toNameRecord), limit, ({ name }) => name);
  }

  async search(words: readonly string[], limit: number): Promise<SearchHit[]> {
    if (words.length === 0) return [];
    return this.#graph.query(
      `CALL db.index.fulltext.queryNodes('${SEARCH_INDEX}', $query, {limit: $limit}) YIELD node, score
       MATCH (skill:Skill {id: node.name + '@' + node.resolved})
       RETURN skill.name AS name, skill.revision AS revision, skill.description AS description, score ORDER BY score DESC, name`,
      { query: luceneQuery(words), limit: int(limit) },
    );
  }

  async definition(ref: RevisionRef): Promise<Definition | undefined> {
    const [text] = await this.#graph.column<string>('MATCH (p:Procedure {key: $id}) RETURN p.definition', {
      id: revisionId(ref),
    });
    return text === undefined ? undefined : JSON.parse(text);
  }

  async manifest(ref: RevisionRef): Promise<ManifestEntry[]> {
    const [text = '[]'] = await this.#graph.column<string>('MATCH (s:Skill {id: $id}) RETURN s.manifest', {
      id: revisionId(ref),
    });
    return JSON.parse(text);
  }

  async files(ref: RevisionRef, paths?: readonly string[]): Promise<SkillFile[]> {
    const match = paths
      ? "UNWIND $paths AS path MATCH (file:File {key: $id + ':' + path})"
      : 'MATCH (:Skill {id: $id})-[:HAS_FILE]->(file)';
    const files = await this.#graph.column<{
      path: string;
      mode: number;
      encoding: 'utf-8' | 'base64';
      content: string;
    }>(
      `${match} RETURN file {.path, .mode, .encoding, .content}`,
      { id: revisionId(ref), paths: paths ?? [] },
      LONG_SECONDS,
    );
    return files.map(({ path, mode, encoding, content }) => ({ path, mode, bytes: Buffer.from(content, encoding) }));
  }
}
