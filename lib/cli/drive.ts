import { AipError, asAipError } from '../client/errors.ts';
import { Client, type DriveOptions, type ForkOptions, type RunOptions, type RunOutcome } from '../client/index.ts';
import { isObject, type Json } from '../format/values.ts';
import { type AgentFlags, agentOptions } from './commands/agent-flags.ts';
import { print, tell } from './output.ts';
import type { Prompter } from './prompter.ts';
import { readInput } from './read-input.ts';
import { stopSignals } from './signals.ts';

export interface DriveFlags extends AgentFlags, Pick<RunOptions, 'workdir' | 'runFile' | 'delegate' | 'wait'> {
  input?: string;
  interactive?: boolean;
  progress?: boolean;
  debug?: boolean;
}

interface Session {
  client: Client;
  input: Json | undefined;
  options: DriveOptions;
  prompter?: Prompter;
}

/** However it ends, `aip run` or `aip resume` prints one JSON object. */
async function drive(flags: DriveFlags, act: (session: Session) => Promise<RunOutcome>): Promise<void> {
  const show = (value: unknown): void =>
    print(JSON.stringify(value, null, process.stdout.isTTY && !flags.progress ? 2 : 0));
  let prompter: Prompter | undefined;
  try {
    const input = flags.input === undefined ? undefined : await readInput(flags.input);
    const { first: signal } = stopSignals();
    prompter =
      flags.interactive && flags.input !== '-' ? new (await import('./prompter.ts')).Prompter(signal) : undefined;
    const options = {
      signal,
      wait: flags.wait,
      agent: agentOptions(flags),
      onStep: flags.progress ? show : undefined,
      onPause: prompter?.pause.bind(prompter),
    };
    show(await act({ client: new Client(), input, options, prompter }));
  } catch (cause) {
    const error = asAipError(cause);
    if (flags.debug) tell((cause as Error).stack ?? '');
    show(error instanceof AipError ? error : new AipError('internal', (error as Error).message));
    process.exitCode = 1;
  } finally {
    prompter?.close();
  }
}

export const run = (target: string, flags: DriveFlags): Promise<void> =>
  drive(flags, async ({ client, input = {}, options, prompter }) => {
    const { workdir, runFile, delegate } = flags;
    const whole =
      prompter && isObject(input) ? { ...(await askMissing(client, target, input, prompter)), ...input } : input;
    return client.run(target, whole as object, { ...options, workdir, runFile, delegate });
  });

export type ResumeFlags = DriveFlags & { comment?: string };

export const resume = (ref: string, flags: ResumeFlags): Promise<void> =>
  drive(flags, ({ client, input, options }) =>
    client.resume(ref, input as object | undefined, { ...options, comment: flags.comment }),
  );

export type ForkFlags = DriveFlags & Pick<ForkOptions, 'at' | 'visit'>;

export const fork = (ref: string, flags: ForkFlags): Promise<void> =>
  drive(flags, ({ client, options }) => {
    const { at, visit, workdir, runFile, delegate } = flags;
    return client.fork(ref, { ...options, at, visit, workdir, runFile, delegate });
  });

async function askMissing(client: Client, target: string, given: object, prompter: Prompter): Promise<object> {
  const { inputs, start } = await client.info(target);
  const typed = await prompter.fields(
    inputs.filter(({ step, name }) => step === start.step && !Object.hasOwn(given, name)),
  );
  if (!typed) throw new AipError('invalid_input', 'The input was not given in full, so no run was started.');
  return typed;
}
