import { queryOptions } from '@tanstack/react-query';
import { readText } from '@/lib/format/read/text.ts';
import { parseRef, REVISION_PATTERN } from '@/lib/format/revision.ts';
import type { AdminEntry } from '@/lib/protocol/access/access.ts';
import type { CatalogEntry, RevisionInfo, SearchHit } from '@/lib/protocol/catalog/catalog.ts';
import { get, getAll, path, request } from './http.ts';

/** Whatever a publish, pin or retirement can change has a key under this one. */
export const CATALOG = ['catalog'];

export const catalogQuery = queryOptions({ queryKey: CATALOG, queryFn: () => getAll<CatalogEntry>('/catalog') });

export const searchQuery = (q: string) =>
  queryOptions({
    queryKey: [...CATALOG, 'search', q],
    queryFn: () => get<SearchHit[]>('/catalog/search', { q, limit: 100 }),
  });

/** `ref` is a name, or `name@revision`. A revision's steps and files never change. */
export const procedureQuery = (ref: string) => {
  const isExact = REVISION_PATTERN.test(parseRef(ref).revision ?? '');
  return queryOptions({
    queryKey: isExact ? ['revision', ref] : [...CATALOG, 'resolved', ref],
    queryFn: () => get<RevisionInfo>(path`/catalog/${ref}`),
    ...(isExact && { staleTime: Number.POSITIVE_INFINITY }),
  });
};

export const fileUrl = (id: string, file: string): string =>
  path`/catalog/${id}/files/` + file.split('/').map(encodeURIComponent).join('/');

/** Null for a file that is not UTF-8 text. */
export const shownText = (bytes: Uint8Array): string | null => (bytes.includes(0) ? null : (readText(bytes) ?? null));

export const fileQuery = (id: string, file: string) =>
  queryOptions({
    queryKey: ['revision', id, file],
    queryFn: async () => shownText(new Uint8Array(await (await request(fileUrl(id, file))).arrayBuffer())),
    staleTime: Number.POSITIVE_INFINITY,
  });

export const catalogLogQuery = (name: string) =>
  queryOptions({ queryKey: [...CATALOG, 'log', name], queryFn: () => getAll<AdminEntry>('/access/log', { name }) });
