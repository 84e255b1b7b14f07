import type { Exit } from '../../client/scripts/process.ts';
import { inMib } from '../../format/limits.ts';
import { errorCode } from '../../host/files.ts';
import { fail, messageOf } from '../errors.ts';
import { kindOf } from '../target.ts';
import { settings, text, texts } from '../values.ts';
import { type ApiModule, define, type Scope } from './define.ts';

const MOST_OUTPUT_BYTES = 256 * 1024 * 1024;

/** Runs a program to its end, in the workspace unless told otherwise. It is killed if the run is interrupted. */
export async function execute(
  program: string,
  args: string[],
  { workspace, signal }: Pick<Scope, 'workspace' | 'signal'>,
  { cwd = workspace.dir, stdin = '' } = {},
): Promise<Exit> {
  if (kindOf(cwd) !== 'folder') fail(`there is no folder ${cwd}`);
  const { runProcess } = await import('../../client/scripts/process.ts');
  const env = workspace.env as NodeJS.ProcessEnv;
  const limits = { timeoutSeconds: null, mostStdoutBytes: MOST_OUTPUT_BYTES, stderrBytes: MOST_OUTPUT_BYTES };
  const exit = await runProcess({ program, args, cwd, env, stdin, signal, ...limits }).catch((error) =>
    fail(`cannot start ${program}: ${errorCode(error) === 'ENOENT' ? 'there is no such program' : messageOf(error)}`),
  );
  return exit.stopped === 'overflow' ? fail(`${program} printed over the limit of ${inMib(MOST_OUTPUT_BYTES)}`) : exit;
}

export const cmd: ApiModule = {
  exec: define(
    { program: text, args: texts.nullish(), options: settings({ cwd: text.nullish() }) },
    async ({ program, args, options }, scope) => {
      const shell = process.platform === 'win32' ? ['cmd', '/C'] : [];
      const [launched = program, ...given] = [...shell, program, ...(args ?? [])];
      const cwd = scope.workspace.resolve(options.cwd ?? '.');
      const { stdout, stderr, code } = await execute(launched, given, scope, { cwd });
      return { stdout: stdout.toString(), stderr: stderr.toString(), exit: code ?? -1 };
    },
  ),
};
