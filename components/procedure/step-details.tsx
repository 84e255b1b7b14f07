import { ArrowRight, X } from 'lucide-react';
import type { Field } from '@/lib/format/schema.ts';
import { completedBy } from '@/lib/format/steps.ts';
import type { RevisionInfo } from '@/lib/protocol/catalog/catalog.ts';
import { questionChoices } from '../forms/prompts.ts';
import { confidenceNeeded } from '../pauses/odds.ts';
import { links } from '../shell/links.ts';
import { IconButton } from '../ui/button.tsx';
import { Facts } from '../ui/facts.tsx';
import { duration, percent } from '../ui/format.ts';
import { Link } from '../ui/link.tsx';
import { Part } from '../ui/page.tsx';
import { KindIcon } from './kind-icon.tsx';
import { STEP_KINDS } from './kinds.ts';
import type { AskedQuestion, StepView } from './steps.ts';

const LIST = 'divide-y rounded-md border wrap-anywhere *:px-3 *:py-2';
const QUESTION_TYPES = { noul: 'yes or no', choice: 'choice', score: 'score' };

const NameAndType = ({ name, type }: { name: string; type: string }) => (
  <p className="flex justify-between gap-3 font-mono text-xs/5">
    <span className="font-semibold">{name}</span>
    <span className="shrink-0 text-muted">{type}</span>
  </p>
);

function Fields({ title, fields }: { title: string; fields: readonly Field[] }) {
  if (fields.length === 0) return null;
  return (
    <Part title={title}>
      <ul className={LIST}>
        {fields.map(({ name, type, description }) => (
          <li key={name}>
            <NameAndType name={name} type={type} />
            <p className="text-muted">{description}</p>
          </li>
        ))}
      </ul>
    </Part>
  );
}

function Question({ question, forModels }: { question: AskedQuestion; forModels: boolean }) {
  return (
    <li className="space-y-1.5">
      <NameAndType name={question.name} type={QUESTION_TYPES[question.type]} />
      <p>{question.instructions}</p>
      {questionChoices(question).map(({ label, detail }) => (
        <p key={label} className="border-l-2 pl-2.5 text-muted">
          <span className="mr-1.5 font-medium text-ink">{label}</span> {detail}
        </p>
      ))}
      {forModels && (
        <p className="text-xs/5 text-muted">
          Threshold {question.threshold}: a model under {percent(confidenceNeeded(question))} confident goes to review.
        </p>
      )}
    </li>
  );
}

interface Props {
  info: RevisionInfo;
  step: StepView;
  onSelect(name?: string): void;
}

export function StepDetails({ info, step, onSelect }: Props) {
  const { inputsTitle, asksQuestions } = STEP_KINDS[step.kind];
  return (
    <>
      <div className="space-y-2 wrap-anywhere">
        <div className="flex items-center gap-2.5">
          <KindIcon step={step} />
          <h2 className="flex-1 text-[15px] font-semibold">{step.name}</h2>
          <IconButton icon={X} label="Close the step" onClick={() => onSelect()} />
        </div>
        <p>{step.description}</p>
        <Facts
          facts={{
            Approval: step.isApproval && 'Only a reviewer who did not start the run may answer',
            'Run by': info.executor && completedBy(step) === 'script' && 'Workers only',
            Command: step.command && <code className="text-xs">{step.command.join(' ')}</code>,
            Timeout: step.timeout && duration(step.timeout * 1_000),
            History: step.history && 'It sees the earlier steps',
          }}
        />
      </div>
      <Fields title={inputsTitle} fields={step.inputs} />
      {asksQuestions ? (
        <Part title="Questions">
          <ul className={LIST}>
            {step.questions.map((question) => (
              <Question key={question.name} question={question} forModels={!step.isApproval} />
            ))}
          </ul>
        </Part>
      ) : (
        <Fields title="Outputs" fields={step.outputs} />
      )}
      {step.files.length > 0 && (
        <Part title="Files">
          <ul className={LIST}>
            {step.files.map(({ path, role }) => (
              <li key={role + path} className="flex justify-between gap-3 text-xs/5">
                <Link
                  className="link font-mono"
                  href={links.source(info.name, { revision: info.revision, file: path })}
                >
                  {path}
                </Link>
                <span className="shrink-0 text-muted">{role}</span>
              </li>
            ))}
          </ul>
        </Part>
      )}
      {step.exits.length > 0 && (
        <Part title={step.branch_on ? `Branches on ${step.branch_on}` : 'Next'}>
          {step.exits.map(({ to, when }) => (
            <p key={`${when}>${to}`} className="flex items-center gap-2 wrap-anywhere">
              {when !== undefined && <code className="text-xs">{when}</code>}
              <ArrowRight className="size-3.5 text-muted" />
              <button type="button" className="link" onClick={() => onSelect(to)}>
                {to}
              </button>
            </p>
          ))}
        </Part>
      )}
    </>
  );
}
