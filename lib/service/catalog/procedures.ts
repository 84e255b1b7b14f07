import { LRUCache } from 'lru-cache';
import { Refusal } from '../../engine/refusal.ts';
import { Procedure, textPaths } from '../../format/procedure.ts';
import { revisionId } from '../../format/revision.ts';
import type { RevisionRef, Store } from '../../store/store.ts';

const CACHE_BYTES = 128 * 1024 * 1024;

/** Published revisions, ready to run. A revision never changes, so what is cached never goes stale. */
export class Procedures {
  readonly #cache: LRUCache<string, Procedure, RevisionRef>;

  constructor(store: Store) {
    this.#cache = new LRUCache({
      max: 2_000,
      maxSize: CACHE_BYTES,
      ignoreFetchAbort: true,
      async fetchMethod(id, _, { context: ref, options }) {
        const definition = await store.catalog.definition(ref);
        if (!definition) throw new Refusal('not_found', `The catalog has no ${id}.`);
        const files = await store.catalog.files(ref, textPaths(definition));
        options.size = files.reduce((sum, { bytes }) => sum + bytes.length, JSON.stringify(definition).length);
        return new Procedure(definition, new Map(files.map(({ path, bytes }) => [path, bytes])));
      },
    });
  }

  async get(ref: RevisionRef): Promise<Procedure> {
    const id = revisionId(ref);
    return this.#cache.get(id) ?? this.#cache.forceFetch(id, { context: ref });
  }
}
