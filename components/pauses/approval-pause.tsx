import { useState } from 'react';
import type { Approval } from '@/lib/engine/outcome-schema.ts';
import { LIMITS } from '@/lib/format/limits.ts';
import { AnswerForm } from '../forms/answer-form.tsx';
import { promptForField, promptForQuestion } from '../forms/prompts.ts';
import { TextField } from '../ui/field.tsx';
import { Notice } from '../ui/notice.tsx';
import { Part } from '../ui/page.tsx';
import { Values } from '../ui/values.tsx';
import type { PauseProps } from './pause-of.ts';
import { TaskPause } from './task-pause.tsx';
import { useAnswer } from './use-answer.ts';

type Props = PauseProps<'decision' | 'client_task'> & { approval: Approval; onAnswered?(): void };

export function ApprovalPause({ run, pause, step, approval, onAnswered }: Props) {
  const [comment, setComment] = useState('');
  const answering = useAnswer(run, onAnswered, comment);
  const prompts =
    pause.kind === 'decision'
      ? step.questions.map((question) => promptForQuestion(question.name, question))
      : step.outputs.map(promptForField);
  return (
    <>
      <Part title={`What ${approval.requested_by.name} asks to have approved`}>
        <Values values={pause.state} />
      </Part>
      {pause.kind === 'client_task' && <TaskPause run={run} pause={pause} step={step} />}
      {approval.from === 'you' ? (
        <AnswerForm prompts={prompts} act="Record my answer" mutation={answering}>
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
