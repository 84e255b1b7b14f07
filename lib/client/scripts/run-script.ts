import { constants, hostname } from 'node:os';
import path from 'node:path';
import type { PauseOf } from '../../engine/outcome-schema.ts';
import { LONGEST_NAME, MOST_NAMES, type ScriptReport } from '../../engine/script-report.ts';
import { inMib, LIMITS } from '../../format/limits.ts';
import { isAgentStep } from '../../format/steps/execution.ts';
import { type Masker, maskerFor } from '../../host/mask.ts';
import { packagePath } from '../../host/package.ts';
import type { Env } from '../../host/paths.ts';
import { scriptEnvironment } from './environment.ts';
import { type Exit, runProcess } from './process.ts';
import { findProgram } from './programs.ts';
import { type Failed, readOutput } from './read-output.ts';
import { unmetNeeds } from './requires.ts';

export interface ScriptJob {
  pause: PauseOf<'execute'>;
  runId: string;
  skillDir(): Promise<string>;
  workdir: string;
  env: Env;
  /** Credentials that are in no variable, and must not be recorded either. */
  secrets: readonly (string | undefined)[];
  /** Variables that the script does not inherit, besides AIP's own credentials. */
  withheld?: readonly string[];
  signal: AbortSignal;
}

/** A process of its own, so that an agent has a script's timeout, environment and masking. */
const AGENT_RUNNER = packagePath('dist', 'lib', 'agent-step.js');
const UNLAUNCHABLE = -1;
/** As shells report a process that a signal ended. */
const SIGNALLED = 128;
/** A script may print the largest output that is allowed with some white space around it. */
const MOST_STDOUT_BYTES = LIMITS.valueBytes + 64 * 1024;

/** Runs a step's script here. Whatever goes wrong is in the report, with secrets masked. */
export async function runScript(job: ScriptJob): Promise<ScriptReport> {
  const masker = maskerFor(job.env, job.secrets);
  const report = await attempt(job, masker).catch(
    (error: Error): Failed => ({
      error: 'script_failed',
      exit_code: UNLAUNCHABLE,
      stderr: '',
      message: `${job.pause.script} could not be started: ${error.message}`,
    }),
  );
  return { ...('error' in report ? masked(report, masker) : report), host: hostname() };
}

/** A key that the script made up may be a secret, and may be of any length. */
function masked({ message = '', missing, invalid, ...rest }: Failed, { mask }: Masker): Failed {
  const names = (all: string[]): string[] => all.slice(0, MOST_NAMES).map((name) => mask(name).slice(0, LONGEST_NAME));
  return {
    ...rest,
    message: mask(message),
    ...(missing && { missing: names(missing) }),
    ...(invalid && { invalid: names(invalid) }),
  };
}

async function attempt(
  { pause, runId, skillDir, workdir, env, withheld, signal }: ScriptJob,
  masker: Masker,
): Promise<ScriptReport> {
  const missing = await unmetNeeds(pause.requires, env);
  if (missing.length > 0) {
    return {
      error: 'requires_unmet',
      missing,
      message: `This machine lacks what the procedure requires: ${missing.join(', ')}.`,
    };
  }
  const script = path.join(await skillDir(), pause.script);
  const [launcher = 'python', ...args] =
    pause.command ??
    (isAgentStep(pause) ? ['node', AGENT_RUNNER, script, JSON.stringify(pause.outputs)] : ['python', script]);

  const began = performance.now();
  const exit = await runProcess({
    program: findProgram(launcher, env) ?? launcher,
    args,
    cwd: path.dirname(script),
    env: scriptEnvironment(env, { AIP_WORKDIR: workdir, AIP_RUN_ID: runId, AIP_STEP_KEY: pause.step_key }, withheld),
    stdin: JSON.stringify(pause.stdin),
    timeoutSeconds: pause.timeout,
    mostStdoutBytes: MOST_STDOUT_BYTES,
    stderrBytes: LIMITS.stderrBytes + masker.longest,
    signal,
  });
  const seconds = Math.round(performance.now() - began) / 1000;
  const verdict = findFailure(exit, pause) ?? readOutput(exit.stdout, pause, masker);
  return 'error' in verdict ? { seconds, ...verdict, stderr: maskedStderr(exit, masker) } : { ...verdict, seconds };
}

function maskedStderr({ stderr, stderrWasCut }: Exit, { mask, longest }: Masker): string {
  const bytes = Buffer.from(mask(stderr.toString()));
  // The cut may have fallen inside a secret, whose remainder no mask matches.
  return (stderrWasCut ? bytes.subarray(longest) : bytes).toString();
}

function findFailure({ stopped, code, signal }: Exit, { script, timeout }: PauseOf<'execute'>): Failed | undefined {
  if (stopped === 'overflow')
    return {
      error: 'invalid_output',
      message: `The output of ${script} is over the limit of ${inMib(LIMITS.valueBytes)}.`,
    };
  // It may have finished between our deciding to stop it and doing so.
  if (code === 0) return undefined;
  if (stopped === 'timeout')
    return {
      error: 'timeout',
      seconds: timeout ?? 0,
      message: `${script} was stopped at its timeout of ${timeout} s.`,
    };
  if (stopped === 'aborted')
    return { error: 'interrupted', message: `${script} was stopped part way, because its client was told to stop.` };
  const how = signal ? `was ended by ${signal}` : `exited with code ${code}`;
  return {
    error: 'script_failed',
    exit_code: signal ? SIGNALLED + constants.signals[signal] : (code ?? UNLAUNCHABLE),
    message: `${script} ${how}.`,
  };
}
