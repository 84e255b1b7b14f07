import { queryOptions } from '@tanstack/react-query';
import type { PublishRequest } from '@/lib/protocol/catalog/catalog.ts';
import type { ReplayReport } from '@/lib/protocol/evidence/replay.ts';
import { path, request, withParams } from '../api/http.ts';

export interface Candidate {
  /** `name@revision`. A revision is the hash of its files, so this stands for `upload` too. */
  id: string;
  /** Its files, if it is not published. */
  upload?: PublishRequest;
}

/** A replay may read 100,000 logs. So it is asked afresh only when it is opened, and stopped when it is left. */
export const replayQuery = ({ id, upload }: Candidate, window: string, runs_of?: string) =>
  queryOptions({
    queryKey: ['replay', id, window, runs_of],
    async queryFn({ signal }): Promise<ReplayReport> {
      const query = { window: Number(window), runs_of };
      const response = await (upload
        ? request('/procedures/replay', {
            method: 'POST',
            headers: { 'content-type': 'application/json' },
            body: JSON.stringify({ ...upload, ...query }),
            signal,
          })
        : request(withParams(path`/procedures/${id}/replay`, query), { signal }));
      return response.json();
    },
    gcTime: 0,
    refetchOnWindowFocus: false,
  });
