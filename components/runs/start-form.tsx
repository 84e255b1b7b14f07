import { useMutation } from '@tanstack/react-query';
import { useRouter } from 'next/navigation';
import type { Reply } from '@/lib/engine/outcome-schema.ts';
import { completedBy } from '@/lib/format/steps.ts';
import type { JsonObject } from '@/lib/format/values.ts';
import type { RevisionInfo } from '@/lib/protocol/catalog/catalog.ts';
import { useMe } from '../api/access.ts';
import { postOnce } from '../api/http.ts';
import { AnswerForm } from '../forms/answer-form.tsx';
import { promptForField } from '../forms/prompts.ts';
import { WorkerCheck } from '../pauses/script-pause.tsx';
import { stepViews } from '../procedure/steps.ts';
import { links } from '../shell/links.ts';

export function StartForm({ info, initial }: { info: RevisionInfo; initial?: JsonObject }) {
  const router = useRouter();
  const { actor } = useMe();
  const steps = stepViews(info);
  const start = useMutation({
    mutationFn: (input: JsonObject) =>
      postOnce<Reply>('/runs', { name: info.name, revision: info.revision, input, delegate: true }),
    onSuccess: ({ run_id }) => router.push(links.run(run_id)),
  });
  return (
    <>
      <AnswerForm
        prompts={steps[0]?.inputs.map(promptForField) ?? []}
        initial={initial}
        act="Start run"
        // It stays busy until the run's page has opened, so that a second press starts no second run.
        mutation={{ ...start, isPending: start.isPending || start.isSuccess }}
      />
      {steps.some((step) => completedBy(step) === 'script') && <WorkerCheck starter={actor} />}
    </>
  );
}
