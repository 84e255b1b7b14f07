import { useQuery } from '@tanstack/react-query';
import type { Attribution } from '@/lib/engine/log/events.ts';
import { branchFor } from '@/lib/format/steps/router.ts';
import { completedBy } from '@/lib/format/steps.ts';
import { type JsonObject, own } from '@/lib/format/values.ts';
import { entryQuery } from '../api/runs.ts';
import { Confidence } from '../pauses/confidence.tsx';
import { FailureDetail } from '../pauses/failure-pause.tsx';
import { confidenceNeeded } from '../pauses/odds.ts';
import { STEP_KINDS } from '../procedure/kinds.ts';
import type { StepView } from '../procedure/steps.ts';
import { Badge } from '../ui/badge.tsx';
import { Disclosure } from '../ui/disclosure.tsx';
import { DocumentText } from '../ui/document-text.tsx';
import { Facts } from '../ui/facts.tsx';
import { duration } from '../ui/format.ts';
import { Loaded } from '../ui/loaded.tsx';
import { Part } from '../ui/page.tsx';
import { Time } from '../ui/time.tsx';
import { Values } from '../ui/values.tsx';
import type { Attempt } from './timeline.ts';

/** The values that a finished step produced. */
export function attemptOutput({ ending }: Attempt): JsonObject | undefined {
  if (ending?.type !== 'step') return undefined;
  const { kind, result } = ending.payload;
  return STEP_KINDS[kind].output(result);
}

export function modelAttribution({ ending, proposal }: Attempt): Attribution | undefined {
  const attribution = ending?.type === 'step' ? ending.payload.attribution : proposal?.payload.attribution;
  return attribution?.resolver === 'manual' ? undefined : attribution;
}

interface Props {
  attempt: Attempt;
  step: StepView;
}

function ModelAnswers({ attempt, step, model }: Props & { model: Attribution }) {
  const output = attemptOutput(attempt);
  const said = model.proposed ?? attempt.proposal?.payload.answers ?? output ?? {};
  return (
    <Part title={`What ${model.model ?? 'the model'} said`}>
      {step.questions.map((question) => {
        const { name } = question;
        const [confidence, needed] = [own(model.confidence ?? {}, name), confidenceNeeded(question)];
        const doubted =
          attempt.proposal?.payload.review.some((item) => item.question === name && !item.spot_check) ??
          (model.reviewed && (confidence ?? 0) < needed);
        return (
          <div key={name} className="flex flex-wrap items-center gap-x-3">
            <code className="min-w-36 text-xs wrap-anywhere">
              <span className="text-muted">{name}</span> {branchFor(said[name] ?? null)}
            </code>
            <Confidence confidence={confidence} needed={needed} doubted={doubted} />
            {output && output[name] !== said[name] && <Badge tone="warn">Overridden</Badge>}
          </div>
        );
      })}
    </Part>
  );
}

function actorLabel(attempt: Attempt, { kind, isApproval }: StepView): string {
  if (attempt.ending?.type === 'cancel') return 'Cancelled by';
  if (isApproval) return 'Approver';
  const by = completedBy({ kind });
  if (by !== 'answer') return by === 'script' ? 'Run by' : 'Reached by';
  const model = modelAttribution(attempt);
  return model ? (model.reviewed ? 'Reviewed by' : 'Sent by') : 'Answered by';
}

/** An attempt whose entry came abridged is fetched whole. */
export function AttemptDetails({ runId, attempt, step }: Props & { runId: string }) {
  const { ending } = attempt;
  const isAbridged = ending !== undefined && 'inputs' in ending.payload;
  const query = useQuery({ ...entryQuery(runId, ending?.seq ?? 0), enabled: isAbridged });
  if (!isAbridged) return <WholeAttempt attempt={attempt} step={step} />;
  return (
    <Loaded query={query}>
      {(entry) => (
        <WholeAttempt
          attempt={{ ...attempt, ending: { ...ending, payload: entry?.payload } as Attempt['ending'] }}
          step={step}
        />
      )}
    </Loaded>
  );
}

function WholeAttempt({ attempt, step }: Props) {
  const { ending, claim, retry, from, workFrom, to } = attempt;
  const input = ending?.type === 'cancel' ? undefined : ending?.payload.input;
  const [output, model] = [attemptOutput(attempt), modelAttribution(attempt)];
  const { asksQuestions, taskText } = STEP_KINDS[step.kind];
  const task = ending?.type === 'step' && taskText?.(ending.payload.result);
  return (
    <div className="space-y-3 px-3 pt-1 pb-3 sm:pl-11">
      {input && (
        <Part title="Got">
          <Values values={input} />
        </Part>
      )}
      {task && (
        <Disclosure summary="The task as it was shown">
          <DocumentText text={task} />
        </Disclosure>
      )}
      {model && asksQuestions && <ModelAnswers attempt={attempt} step={step} model={model} />}
      {output && (
        <Part title="Gave">
          <Values values={output} />
        </Part>
      )}
      {ending?.type === 'failure' && <FailureDetail {...ending.payload.failure} />}
      <div className="text-xs/5">
        <Facts
          facts={{
            'Retried by': retry?.actor.name,
            [actorLabel(attempt, step)]: (ending?.type === 'cancel' ? ending : (claim ?? ending))?.actor.name,
            Comment: ending?.type === 'step' && ending.payload.approval?.comment,
            Reason: ending?.type === 'cancel' && ending.payload.reason,
            Model: !asksQuestions && model?.model,
            Machine: claim?.payload.host,
            Waited: workFrom > from && duration(workFrom - from),
            Worked: to > workFrom && duration(to - workFrom),
            Ended: ending && <Time at={ending.at} exact />,
          }}
        />
      </div>
    </div>
  );
}
