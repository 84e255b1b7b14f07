// The program that runs a procedure's step when its script is a .aip file. It keeps to what every script does:
// the step's inputs on stdin, one JSON object on stdout, and anything else on stderr.
// Its arguments are the agent's file, and the outputs that the step declares, as JSON.
import { json } from 'node:stream/consumers';
import type { RunEvent } from '../agents/run/progress.ts';
import { runAsStep, type StepInput } from '../agents/run/step.ts';
import { toJson } from '../agents/values.ts';
import { Workspace } from '../agents/workspace/workspace.ts';
import { Display } from './agents/display.ts';
import { interruption, reportingFailure } from './agents/run.ts';
import { print } from './output.ts';

const display = new Display({});

function tell(event: RunEvent): void {
  if (event.type === 'write') display.tell({ ...event, stream: 'stderr' });
  if (event.type === 'notice') display.tell(event);
}

void reportingFailure(display, async () => {
  const workspace = new Workspace(process.env.AIP_WORKDIR ?? '.', process.env);
  const input = (await json(process.stdin)) as StepInput;
  const [file = '', outputs = '[]'] = process.argv.slice(2);
  const step = { ...input, file, declared: JSON.parse(outputs) };
  print(toJson(await runAsStep(step, { workspace, signal: interruption(), tell })));
}).then((code) => {
  process.exitCode = code;
});
