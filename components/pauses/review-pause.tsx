import { Sparkles } from 'lucide-react';
import type { ReactNode } from 'react';
import { branchFor } from '@/lib/format/steps/router.ts';
import { type JsonObject, own } from '@/lib/format/values.ts';
import { AnswerForm } from '../forms/answer-form.tsx';
import { type Choice, promptForQuestion, type Texts, toTexts } from '../forms/prompts.ts';
import { Badge } from '../ui/badge.tsx';
import { counted, percent } from '../ui/format.ts';
import { Part } from '../ui/page.tsx';
import { Values } from '../ui/values.tsx';
import { Confidence } from './confidence.tsx';
import { answerOdds, confidenceNeeded } from './odds.ts';
import type { PauseProps } from './pause-props.ts';

export function ReviewPause({ run, pause, step, answering }: PauseProps<'review'>) {
  const proposed = pause.proposed_answers;
  const attribution = run.log.findLast((entry) => entry.type === 'proposal')?.payload.attribution;
  const doubts = pause.review.filter(({ spot_check }) => !spot_check).map(({ question }) => question);
  const questionNamed = (name: string) => step.questions.find((question) => question.name === name);

  function underPrompt(name: string): ReactNode {
    const question = questionNamed(name);
    const doubted = doubts.includes(name);
    const confidence = own(attribution?.confidence ?? {}, name);
    return question && <Confidence confidence={confidence} needed={confidenceNeeded(question)} doubted={doubted} />;
  }

  function besideChoice(name: string, { value }: Choice): ReactNode {
    const [question, answer = null] = [questionNamed(name), proposed[name]];
    const odds = question && attribution && answerOdds(question, answer, attribution).get(value);
    return (
      <>
        {branchFor(answer) === value && (
          <Badge tone="violet">
            <Sparkles /> Model
          </Badge>
        )}
        <span className="w-9 shrink-0 text-right text-xs/5 text-muted tabular-nums">
          {odds !== undefined && percent(odds)}
        </span>
      </>
    );
  }

  function act(texts: Texts): string {
    const changed = [...toTexts(proposed)].filter(([name, text]) => texts.get(name) !== text).length;
    return changed === 0 ? "Accept the model's answers" : `Override ${counted(changed, 'answer')}`;
  }

  const overridesIn = (values: JsonObject): JsonObject =>
    Object.fromEntries(Object.entries(values).filter(([name, value]) => value !== proposed[name]));

  return (
    <>
      <Values values={pause.state} />
      <p className="wrap-anywhere">
        <strong className="font-medium">{pause.model ?? 'The model'}</strong>{' '}
        {doubts.length > 0
          ? `was not sure enough of ${doubts.join(', ')}.`
          : 'was sure enough, and this is a spot check.'}
      </p>
      {answering ? (
        <AnswerForm
          prompts={step.questions.map((question) => promptForQuestion(question.name, question))}
          initial={proposed}
          mutation={{ ...answering, mutate: (values) => answering.mutate(overridesIn(values)) }}
          {...{ act, underPrompt, besideChoice }}
        />
      ) : (
        <Part title="Proposed">
          <Values values={proposed} />
        </Part>
      )}
    </>
  );
}
