import { type UseMutationResult, useMutation, useQueryClient } from '@tanstack/react-query';
import { toast } from 'sonner';
import type { Reply } from '@/lib/engine/outcome-schema.ts';
import type { JsonObject } from '@/lib/format/values.ts';
import { isRefusal, path, postOnce } from '../api/http.ts';
import { type LoggedRun, RUN_LISTS, runQuery } from '../api/runs.ts';
import { whoGotThereFirst } from './who-got-there-first.ts';

/** With no answer, it retries a failed step. */
export type Answering = UseMutationResult<Reply, Error, JsonObject | undefined>;

export const ANSWERING = ['answering'];

export function useAnswer({ run_id, version, step }: LoggedRun, onAnswered?: () => void, comment?: string): Answering {
  const client = useQueryClient();
  return useMutation({
    mutationKey: ANSWERING,
    // A page cannot run scripts, so it must never be handed a lease.
    mutationFn: (answer) => postOnce(path`/runs/${run_id}/result`, { version, step, answer, comment, claim: false }),
    async onSuccess() {
      onAnswered?.();
      client.invalidateQueries({ queryKey: RUN_LISTS });
      await client.invalidateQueries(runQuery(run_id));
    },
    async onError(error) {
      if (!isRefusal(error, 'stale_run')) return;
      const { log } = await client.fetchQuery(runQuery(run_id));
      toast(`${whoGotThereFirst(log, version) ?? error.message} Yours was not recorded.`);
    },
  });
}
