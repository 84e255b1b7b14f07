'use client';

import { useMe } from '../api/access.ts';
import { Graph } from '../graph/graph.tsx';
import { Pane } from '../ui/pane.tsx';
import { Switch } from '../ui/tabs.tsx';
import { useKey } from '../ui/use-key.ts';
import { useUrlState } from '../ui/use-url-state.ts';
import { About } from './about.tsx';
import { ProcedureFrame, type ProcedureProps } from './procedure-frame.tsx';
import { StepDetails } from './step-details.tsx';
import { StepFinder } from './step-finder.tsx';
import { stepNamed, stepViews } from './steps.ts';
import { useTraffic } from './use-traffic.ts';

/** On a phone the step's details lie under the graph, and come into view only once the header has gone. */
const scrollToGraph = (pane: HTMLElement | null): void => void pane?.previousElementSibling?.scrollIntoView();

function Overview({ info }: ProcedureProps) {
  const [url, setUrl] = useUrlState<'step' | 'control' | 'data' | 'traffic'>();
  const steps = stepViews(info);
  const step = stepNamed(info, url.step);
  const seesTraffic = useMe().can('governance.read');
  const [showControl, showData, showTraffic] = [
    url.control !== 'off',
    url.data === 'on',
    url.traffic === 'on' && seesTraffic,
  ];
  const traffic = useTraffic(info, showTraffic);
  const select = (name?: string): void => setUrl({ step: name });
  const move = (by: number): void => select(steps[step ? steps.indexOf(step) + by : 0]?.name ?? step?.name);
  useKey('j', () => move(1));
  useKey('k', () => move(-1));
  useKey('escape', () => select());
  return (
    <>
      <Graph
        {...{ steps, showControl, showData }}
        marks={traffic?.marks}
        selected={step?.name}
        onSelect={select}
        toolbar={
          <>
            <Switch
              label="Control flow"
              isOn={showControl}
              onChange={(isOn) => setUrl({ control: isOn ? undefined : 'off' })}
            />
            <Switch label="Data flow" isOn={showData} onChange={(isOn) => setUrl({ data: isOn ? 'on' : undefined })} />
            {seesTraffic && (
              <Switch
                label="Traffic"
                isOn={showTraffic}
                onChange={(isOn) => setUrl({ traffic: isOn ? 'on' : undefined })}
              />
            )}
            <p className="flex-1 text-xs text-muted max-md:empty:hidden max-md:basis-full">
              {traffic?.caption ?? (showData && !step && 'Select a step to follow its data')}
            </p>
            <StepFinder steps={steps} selected={step?.name} onSelect={select} />
          </>
        }
      />
      <Pane
        key={step?.name}
        ref={step && scrollToGraph}
        label={step ? 'Step' : 'About'}
        className="space-y-5 bg-surface p-4 md:p-5 lg:w-104 lg:border-l"
      >
        {step ? <StepDetails info={info} step={step} onSelect={select} /> : <About info={info} />}
      </Pane>
    </>
  );
}

export const ProcedureScreen = () => <ProcedureFrame screen={Overview} />;
