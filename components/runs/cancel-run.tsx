import { useMutation, useQueryClient } from '@tanstack/react-query';
import { useState } from 'react';
import { path, postOnce } from '../api/http.ts';
import { type LoggedRun, runQuery } from '../api/runs.ts';
import { Button } from '../ui/button.tsx';
import { FormDialog } from '../ui/dialog.tsx';
import { TextField } from '../ui/field.tsx';

export function CancelRun({ run }: { run: LoggedRun }) {
  const client = useQueryClient();
  const [isAsking, setIsAsking] = useState(false);
  const cancel = useMutation({
    mutationFn: (form: FormData) =>
      postOnce(path`/runs/${run.run_id}/cancel`, { reason: form.get('reason') || undefined }),
    onSettled: () => client.invalidateQueries(runQuery(run.run_id)),
  });
  return (
    <>
      <Button onClick={() => setIsAsking(true)}>Cancel run</Button>
      {isAsking && (
        <FormDialog
          title="Cancel this run?"
          act="Cancel the run"
          danger
          mutation={cancel}
          onClose={() => setIsAsking(false)}
        >
          <p>
            It ends at <code className="text-xs">{run.step}</code>, and cannot be resumed. A running script is stopped.
            Nothing that has been done is undone.
          </p>
          <TextField label="Reason" name="reason" maxLength={2000} hint="Optional. It goes on the record." />
        </FormDialog>
      )}
    </>
  );
}
