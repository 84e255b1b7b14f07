import { queryOptions } from '@tanstack/react-query';
import type { ProcedureInfo } from '@/lib/protocol/catalog/catalog.ts';
import { fileUrl } from '../api/catalog.ts';
import { request } from '../api/http.ts';
import type { Files } from './draft-files.ts';

/** A skill may have 5,000 files, and a browser refuses that many requests at once. */
const AT_ONCE = 5;

/** Every file of a revision, byte for byte, since a draft is validated and published whole. */
export const baseFilesQuery = ({ id, files: manifest }: ProcedureInfo) =>
  queryOptions({
    queryKey: ['files', id],
    async queryFn({ signal }): Promise<Files> {
      const files = manifest.map(({ path, mode }) => ({ path, mode, bytes: new Uint8Array() }));
      const waiting = files.values();
      async function download(): Promise<void> {
        for (const file of waiting)
          file.bytes = new Uint8Array(await (await request(fileUrl(id, file.path), { signal })).arrayBuffer());
      }
      await Promise.all(Array.from({ length: AT_ONCE }, download));
      return new Map(files.map((file) => [file.path, file]));
    },
    staleTime: Number.POSITIVE_INFINITY,
  });
