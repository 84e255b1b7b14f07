import { findAgent } from '../../agents/agent.ts';
import { Halt } from '../../agents/errors.ts';
import type { SessionSettings } from '../../agents/run/session.ts';
import { filesAsInputs, runAgent } from '../../agents/run/start.ts';
import { initBase, initWorkspace } from '../../agents/workspace/init.ts';
import { Workspace } from '../../agents/workspace/workspace.ts';
import { isExpected } from '../program.ts';
import { INTERRUPTED, stopSignals } from '../signals.ts';
import { Again } from './again.ts';
import { Display } from './display.ts';

export interface AgentFlags extends Pick<SessionSettings, 'dry'> {
  inputs: string[];
  onFiles?: string[];
  watch?: boolean;
  verbose?: boolean;
  open?: boolean;
  singleShot?: boolean;
  oldTerm?: boolean;
}

export function interruption(): AbortSignal {
  const stop = new AbortController();
  stopSignals().first.addEventListener('abort', () => stop.abort(new Halt('Interrupted.', INTERRUPTED)));
  return stop.signal;
}

/** Gives the exit code. */
export async function reportingFailure(display: Display, act: () => Promise<void>): Promise<number> {
  try {
    await act();
    return 0;
  } catch (error) {
    if (!(error instanceof Halt || isExpected(error))) throw error;
    display.note(error instanceof Halt ? error.message : `aip: ${error.message}`);
    return error instanceof Halt ? error.exitCode : 1;
  }
}

export async function run(name: string, flags: AgentFlags): Promise<void> {
  const workspace = new Workspace('.', process.env);
  const signal = interruption();
  await Promise.all([initWorkspace(workspace), initBase(workspace)]);
  const { file } = findAgent(name, workspace);
  if (flags.open) await (await import('./packs.ts')).openOrSaySo(file);

  const onTerminal = process.stderr.isTTY && process.env.TERM !== 'dumb';
  const live =
    onTerminal && !flags.oldTerm
      ? (await import('log-update')).createLogUpdate(process.stderr, { showCursor: true })
      : undefined;
  const display = new Display({ verbose: flags.verbose, isDry: flags.dry !== undefined, live });
  const takesKeys = !flags.singleShot && process.stdin.isTTY && process.stdout.isTTY;
  const again = new Again({ takesKeys, watched: flags.watch ? file : undefined });
  try {
    do {
      process.exitCode = await reportingFailure(display, async () => {
        const typed = flags.inputs.length > 0 ? flags.inputs : undefined;
        const inputs = flags.onFiles ? await filesAsInputs(flags.onFiles, workspace) : typed;
        const { after_all } = await runAgent(name, inputs, { workspace, signal, dry: flags.dry, tell: display.tell });
        display.result(after_all);
      });
    } while (await again.isWanted(signal));
  } finally {
    again.close();
  }
}
