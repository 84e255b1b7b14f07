import which from 'which';
import type { Env } from '../../host/paths.ts';

/** `node` is the one that runs us, so that Node scripts need nothing more. `python` may be called `python3`. */
export function findProgram(name: string, env: Env): string | undefined {
  if (name === 'node') return process.execPath;
  const onPath = (program: string): string | undefined =>
    which.sync(program, { path: env.PATH, nothrow: true }) ?? undefined;
  return onPath(name) ?? (name === 'python' ? onPath('python3') : undefined);
}
