import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { Approval } from '@/lib/engine/outcome-schema.ts';
import { LIMITS } from '@/lib/format/limits.ts';
import { runQuery } from '../api/runs.ts';
import { AnswerForm } from '../forms/answer-form.tsx';
import { answerPrompts } from '../procedure/kinds.ts';
import { links } from '../shell/links.ts';
import { TextField } from '../ui/field.tsx';
import { Link } from '../ui/link.tsx';
import { Notice } from '../ui/notice.tsx';
import { Part } from '../ui/page.tsx';
import { Values } from '../ui/values.tsx';
import type { PauseProps } from './pause-props.ts';
import { TaskPause } from './task-pause.tsx';
import { useAnswer } from './use-answer.ts';

type Props = PauseProps<'decision' | 'client_task'> & { approval: Approval; onAnswered?(): void };

/** A fork shows the very request that its parent showed, and would pass for a new one. */
function Repeated({ parentId, step }: { parentId: string; step: string }) {
  const log = useQuery(runQuery(parentId)).data?.log;
  const answered = log?.findLast((entry) => entry.type === 'step' && entry.step === step);
  return (
    <Notice tone="warn">
      <p>
        <strong className="font-semibold">This repeats an earlier request.</strong> It is a fork of run{' '}
        <Link className="link font-mono text-xs" href={links.run(parentId, { step })}>
          {parentId.slice(0, 8)}
        </Link>
        , {answered ? `where ${answered.actor.name} has already answered it` : 'and may be answered more than once'}.
        What follows this step is done again for each yes.
      </p>
    </Notice>
  );
}

export function ApprovalPause({ run, pause, step, approval, onAnswered }: Props) {
  const [comment, setComment] = useState('');
  const answering = useAnswer(run, onAnswered, comment);
  return (
    <>
      {run.parent && approval.from === 'you' && <Repeated parentId={run.parent.run_id} step={step.name} />}
      <Part title={`What ${approval.requested_by.name} asks to have approved`}>
        <Values values={pause.state} whole />
      </Part>
      {'task' in pause && <TaskPause run={run} pause={pause} step={step} />}
      {approval.from === 'you' ? (
        <AnswerForm prompts={answerPrompts(step)} act="Record my answer" mutation={answering}>
          <TextField
            label="Comment"
            hint="Optional. It goes on the record, with your name."
            maxLength={LIMITS.commentLength}
            value={comment}
            onChange={({ target }) => setComment(target.value)}
          />
        </AnswerForm>
      ) : (
        <Notice tone="info">
          This waits for a second person: a user with the review scope, who did not start the run or one that it is a
          fork of.
        </Notice>
      )}
    </>
  );
}
