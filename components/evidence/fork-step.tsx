import { useMutation } from '@tanstack/react-query';
import { GitFork } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useState } from 'react';
import type { Reply } from '@/lib/engine/outcome-schema.ts';
import { useMe } from '../api/access.ts';
import { path, postOnce } from '../api/http.ts';
import type { LoggedRun } from '../api/runs.ts';
import type { Attempt } from '../runs/timeline.ts';
import { links } from '../shell/links.ts';
import { Button } from '../ui/button.tsx';
import { FormDialog } from '../ui/dialog.tsx';
import { shortRevision } from '../ui/format.ts';
import { Notice } from '../ui/notice.tsx';

interface Props {
  run: LoggedRun;
  attempt: Attempt;
}

/** A retry is another attempt within the same visit, so only the times that the step was left are counted. */
const visitNumber = ({ run: { log }, attempt }: Props): number =>
  1 +
  log.filter(
    ({ seq, step, type }) => seq <= attempt.id && step === attempt.step && ['step', 'inherited'].includes(type),
  ).length;

function ForkDialog({ onClose, ...props }: Props & { onClose(): void }) {
  const { run, attempt } = props;
  const router = useRouter();
  const visit = visitNumber(props);
  const fork = useMutation({
    mutationFn: (_: FormData) =>
      postOnce<Reply>(path`/runs/${run.run_id}/fork`, { at: attempt.step, visit, delegate: true }),
    onSuccess: ({ run_id }) => router.push(links.run(run_id)),
  });
  const scriptsRun = run.log.filter(({ seq, type }) => seq > attempt.id && type === 'claim').map(({ step }) => step);
  return (
    <FormDialog
      title={`Fork at ${attempt.step}${visit > 1 ? `, visit ${visit}` : ''}?`}
      act="Start the fork"
      // It stays busy until the fork's page has opened, so that a second press starts no second one.
      mutation={{ ...fork, isPending: fork.isPending || fork.isSuccess }}
      onClose={onClose}
    >
      <p>
        A new run of revision <code className="text-xs">{shortRevision(run.revision)}</code> starts from the state
        before this step, and asks again for everything from here on. This run stays as it is.
      </p>
      {scriptsRun.length > 0 && (
        <Notice tone="warn">
          This run has already run <code className="text-xs">{[...new Set(scriptsRun)].join(', ')}</code>. A script that
          the fork comes to runs again, with all its effects.
        </Notice>
      )}
    </FormDialog>
  );
}

/** The approval that was answered before this attempt. The server starts no fork after one. */
const spentApproval = ({ run: { log }, attempt }: Props): string | undefined =>
  log.find((entry) => entry.seq <= attempt.id && entry.type === 'step' && entry.payload.approval)?.step;

export function ForkStep(props: Props) {
  const [isAsking, setIsAsking] = useState(false);
  if (!useMe().can('run.start')) return null;
  const spent = spentApproval(props);
  if (spent)
    return (
      <p className="px-3 pb-3 text-muted text-xs sm:pl-11">
        No fork can start here: the approval at <code>{spent}</code> is spent. Fork at its first visit or earlier, and
        it is asked for again.
      </p>
    );
  return (
    <div className="px-3 pb-3 sm:pl-11">
      <Button small onClick={() => setIsAsking(true)}>
        <GitFork /> Fork from here
      </Button>
      {isAsking && <ForkDialog {...props} onClose={() => setIsAsking(false)} />}
    </div>
  );
}
