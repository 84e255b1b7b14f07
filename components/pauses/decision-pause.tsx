import { AnswerForm } from '../forms/answer-form.tsx';
import { promptForQuestion } from '../forms/prompts.ts';
import { Values } from '../ui/values.tsx';
import type { PauseProps } from './pause-of.ts';

export function DecisionPause({ pause, step, answering }: PauseProps<'decision'>) {
  const prompts = step.questions.map((question) => promptForQuestion(question.name, question));
  return (
    <>
      <Values values={pause.state} />
      {answering && <AnswerForm prompts={prompts} act="Answer" mutation={answering} />}
    </>
  );
}
