import { type UseMutationResult, useMutation, useQueryClient } from '@tanstack/react-query';
import { ACCESS } from '../api/access.ts';

/** A dialog's form that changes users or tokens. */
export function useAccessChange<Reply>(
  change: (form: FormData) => Promise<Reply>,
  onDone?: () => void,
): UseMutationResult<Reply, Error, FormData> {
  const client = useQueryClient();
  return useMutation({
    mutationFn: change,
    // What was sent or received may be a secret, and must not outlive its dialog.
    gcTime: 0,
    async onSuccess() {
      await client.invalidateQueries({ queryKey: ACCESS });
      onDone?.();
    },
  });
}
