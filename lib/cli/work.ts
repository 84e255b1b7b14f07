import { Client, settings, type WorkerEvent, type WorkerOptions } from '../client/index.ts';
import type { StepKind } from '../format/schema.ts';
import { type AgentFlags, agentOptions } from './commands/agent-flags.ts';
import { DEFAULT_SERVER } from './commands/shared.ts';
import { oneLine, paint, print, tell } from './output.ts';
import { stopSignals } from './signals.ts';

export type WorkFlags = AgentFlags &
  Pick<WorkerOptions, 'all' | 'concurrency' | 'workdir'> & { server?: string; open?: boolean };

type StepEvent = Extract<WorkerEvent, { event: 'step' }>;

const answered = ({ run_id, step, resolver }: StepEvent): string | undefined =>
  resolver && `${run_id}  ${step}  ${paint('green', 'answered')} by ${resolver}`;

/** What a worker prints for a finished step, if anything. */
const STEP_LINES: Record<StepKind, (event: StepEvent) => string | undefined> = {
  decision: answered,
  client_task: answered,
  execution: ({ run_id, step, seconds }) => `${run_id}  ${step}  ${paint('green', 'ran')} in ${seconds} s`,
  router: () => undefined,
  end: () => undefined,
};

function describe(event: WorkerEvent): string | undefined {
  switch (event.event) {
    case 'ready':
      return 'Running the scripts of delegated runs on this machine. Ctrl-C stops.';
    case 'step':
      return STEP_LINES[event.kind](event);
    case 'declined':
      return `${event.run_id}  ${oneLine(event.model)} ${paint('yellow', 'declined')}: ${oneLine(event.reason, 300)}`;
    case 'failed':
      return `${event.run_id}  ${oneLine(event.step)}  ${paint('red', oneLine(event.message, 300))}`;
    case 'skipped':
      return `Leaving ${event.id} to other workers: this machine lacks ${oneLine(event.missing.join(', '), 300)}.`;
    case 'set_aside':
      return `${paint('yellow', 'Set aside')}: ${oneLine(event.message, 600)}`;
    case 'trouble':
      return `${oneLine(event.message, 300)} Trying again.`;
  }
}

export const clientFor = ({ server }: WorkFlags): Client =>
  new Client({ server: settings({ server }).server ?? DEFAULT_SERVER });

export async function work(client: Client, flags: WorkFlags): Promise<void> {
  const { all, concurrency, workdir } = flags;
  const { first, second } = stopSignals();
  first.addEventListener('abort', () => {
    setTimeout(tell, 500, 'Waiting for running scripts to finish. Ctrl-C again stops them.').unref();
  });
  const onEvent = (event: WorkerEvent): void => {
    const line = describe(event);
    if (line) tell(line);
  };
  await client.work({
    all,
    concurrency,
    workdir,
    agent: agentOptions(flags),
    signal: first,
    interrupt: second,
    onEvent,
  });
}

/** Prints a sign-in link, opens it, and stays to run the scripts of the runs that are started there. */
export async function hostConsole(client: Client, flags: WorkFlags): Promise<void> {
  const [link, { actor, scopes }] = await Promise.all([client.access.signInLink(), client.access.me()]);
  print(
    `\nOpen the console as ${oneLine(actor.name)}. The link works once; \`aip console\` makes another.\n\n  ${paint('cyan', link)}\n`,
  );
  if (flags.open && process.stdout.isTTY) {
    const { default: open } = await import('open');
    await open(link).then(
      (browser) => browser.on('error', () => {}),
      () => {},
    );
  }
  if (scopes.includes('run')) await work(client, flags);
}
