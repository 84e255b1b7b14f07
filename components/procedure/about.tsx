import { useState } from 'react';
import type { RevisionInfo } from '@/lib/protocol/catalog/catalog.ts';
import { Snippet } from '../ui/copy.tsx';
import { Facts } from '../ui/facts.tsx';
import { Part } from '../ui/page.tsx';
import { Segments } from '../ui/tabs.tsx';
import { useUrlState } from '../ui/use-url-state.ts';
import { cliCall, curlCall } from './calls.ts';

function Points({ title, points }: { title: string; points: readonly string[] }) {
  if (points.length === 0) return null;
  return (
    <Part title={title}>
      <ul className="list-disc space-y-1 pl-4 wrap-anywhere marker:text-edge">
        {[...new Set(points)].map((point) => (
          <li key={point}>{point}</li>
        ))}
      </ul>
    </Part>
  );
}

function Calls({ info }: { info: RevisionInfo }) {
  const [tool, setTool] = useState('cli');
  const [{ revision }] = useUrlState<'revision'>();
  const ref = revision ? info.id : info.name;
  return (
    <Part title="Start it from elsewhere">
      <Segments
        label="Tool"
        value={tool}
        options={[
          ['cli', 'CLI'],
          ['curl', 'curl'],
        ]}
        onChange={setTool}
      />
      <Snippet text={tool === 'cli' ? cliCall(ref, info) : curlCall(ref, info, location.origin)} />
    </Part>
  );
}

export function About({ info }: { info: RevisionInfo }) {
  const { requires } = info;
  return (
    <>
      <Part title="Purpose">
        <p className="wrap-anywhere">{info.purpose}</p>
      </Part>
      <Points title="Use it when" points={info.trigger_when} />
      <Points title="A second person must answer" points={info.approvals} />
      <Calls info={info} />
      {requires && (
        <Part title="Its scripts require">
          <Facts
            facts={{
              Interpreter:
                requires.interpreter.name +
                (requires.interpreter.version ? ` ${requires.interpreter.version} or later` : ''),
              Packages: requires.packages.join(', '),
              Tools: requires.tools.join(', '),
            }}
          />
        </Part>
      )}
      <Points title="Do not use it when" points={info.do_not_use_when} />
      <Points title="Avoid" points={info.anti_patterns} />
    </>
  );
}
