import { useQuery } from '@tanstack/react-query';
import { revisionId } from '@/lib/format/revision.ts';
import { fileQuery, fileUrl } from '../api/catalog.ts';
import { AnswerForm } from '../forms/answer-form.tsx';
import { answerPrompts } from '../procedure/kinds.ts';
import { Disclosure } from '../ui/disclosure.tsx';
import { DocumentText } from '../ui/document-text.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Notice } from '../ui/notice.tsx';
import { Part } from '../ui/page.tsx';
import type { PauseProps } from './pause-props.ts';

function Reference({ id, file }: { id: string; file: string }) {
  return (
    <Loaded query={useQuery(fileQuery(id, file))}>
      {(text) =>
        text === null ? (
          <a className="link" href={fileUrl(id, file)}>
            Download {file}
          </a>
        ) : (
          <DocumentText text={text} />
        )
      }
    </Loaded>
  );
}

export function TaskPause({ run, pause, step, answering }: PauseProps<'client_task'>) {
  const references = step.files.filter(({ role }) => role === 'reference');
  return (
    <>
      <DocumentText text={pause.task} />
      {pause.warnings?.map((warning) => (
        <Notice key={warning} tone="warn">
          {warning}
        </Notice>
      ))}
      {references.length > 0 && (
        <Part title="References">
          {references.map(({ path, description }) => (
            <Disclosure
              key={path}
              summary={
                <>
                  <code className="mr-2 text-xs">{path}</code>
                  <span className="text-muted">{description}</span>
                </>
              }
            >
              <Reference id={revisionId(run)} file={path} />
            </Disclosure>
          ))}
        </Part>
      )}
      {answering && <AnswerForm prompts={answerPrompts(step)} act="Finish the task" mutation={answering} />}
    </>
  );
}
