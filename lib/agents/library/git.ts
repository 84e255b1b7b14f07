import { fail } from '../errors.ts';
import { text } from '../values.ts';
import { execute } from './cmd.ts';
import { type ApiModule, define, type Scope } from './define.ts';

/** Gives what git prints, and fails with what it complains of. */
export async function runGit(args: string[], scope: Pick<Scope, 'workspace' | 'signal'>): Promise<string> {
  const { code, stdout, stderr } = await execute('git', args, scope);
  return code === 0 ? stdout.toString() : fail(`git failed: ${stderr.toString().trim()}`);
}

export const git: ApiModule = {
  restore: define({ path: text }, ({ path }, scope) =>
    runGit(['restore', '--', scope.workspace.writable(path)], scope),
  ),
};
