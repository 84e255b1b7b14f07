import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { own } from '../../format/values.ts';
import type { Env } from '../../host/paths.ts';
import { text } from '../values.ts';
import { type ApiModule, define } from './define.ts';

/** Editors with a terminal of their own, by the name that they give it. */
const HOSTS: Record<string, string> = { vscode: 'code', zed: 'zed' };

/** Gives the editor that it started, or nothing if there is none. It does not wait for it. */
export async function openInEditor(file: string, env: Env): Promise<string | undefined> {
  const command = own(HOSTS, env.TERM_PROGRAM?.toLowerCase() ?? '') || env.VISUAL || env.EDITOR || 'code';
  const [program = command, ...args] = command.trim().split(/\s+/);
  const child = spawn(program, [...args, file], { env: env as NodeJS.ProcessEnv, stdio: 'ignore', detached: true });
  child.unref();
  return once(child, 'spawn').then(
    () => program,
    () => undefined,
  );
}

export const editor: ApiModule = {
  open_file: define({ path: text }, async ({ path }, { workspace }) => {
    const program = await openInEditor(workspace.resolve(path), workspace.env);
    return program && { editor: program };
  }),
};
