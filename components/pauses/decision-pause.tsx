import { AnswerForm } from '../forms/answer-form.tsx';
import { answerPrompts } from '../procedure/kinds.ts';
import { Values } from '../ui/values.tsx';
import type { PauseProps } from './pause-props.ts';

export function DecisionPause({ pause, step, answering }: PauseProps<'decision'>) {
  return (
    <>
      <Values values={pause.state} />
      {answering && <AnswerForm prompts={answerPrompts(step)} act="Answer" mutation={answering} />}
    </>
  );
}
