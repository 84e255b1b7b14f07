import { setTimeout as sleep } from 'node:timers/promises';
import { quote } from '../../format/wording.ts';
import { findAgent, loadAgent } from '../agent.ts';
import { fail } from '../errors.ts';
import { type FileInfo, fileInfo } from '../workspace/file-info.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { Run, type RunResult } from './run.ts';
import { Session, type SessionSettings } from './session.ts';

const REDO_PAUSE_MS = 500;
const MOST_REDOS = 100;

/** The inputs of `-f`. A bare name, with no `*`, is looked for at any depth. */
export async function filesAsInputs(patterns: readonly string[], workspace: Workspace): Promise<FileInfo[]> {
  const { findFiles } = await import('../workspace/globs.ts');
  const exclusions = patterns.filter((pattern) => pattern.startsWith('!'));
  const files = new Set<string>();
  for (const pattern of patterns.filter((each) => !exclusions.includes(each))) {
    const glob = /\*|^(\.\.?|~)?\//.test(pattern) ? pattern : `**/${pattern}`;
    const found = await findFiles(workspace, [glob, ...exclusions], workspace.dir);
    if (found.length === 0) fail(`-f ${quote(pattern)} matches no file in ${workspace.dir}.`);
    for (const file of found) files.add(file);
  }
  if (files.size === 0) fail('-f needs a glob that includes files, besides those that exclude them.');
  return [...files].map((file) => {
    const shown = workspace.shownFrom(file);
    return { ...fileInfo(file, shown), _display: shown };
  });
}

/** Runs an agent, and again for as long as it asks to. Each time, its file is read afresh. */
export async function runAgent(
  name: string,
  inputs: readonly unknown[] | undefined,
  settings: SessionSettings,
): Promise<RunResult> {
  const { workspace, signal } = settings;
  const session = new Session(settings);
  for (let redoCount = 0; ; redoCount++) {
    const agent = await loadAgent(findAgent(name, workspace), workspace);
    const run = new Run(session, agent, { inputs, redoCount });
    const result = await run.perform();
    if (!result.redo_requested || settings.dry) return result;
    const most = run.options.max_redo_count ?? MOST_REDOS;
    if (redoCount >= most)
      fail(`${agent.shown} asked to run again past the limit of ${most} times. The option max_redo_count raises it.`);
    await sleep(REDO_PAUSE_MS, undefined, { signal }).catch(() => signal.throwIfAborted());
  }
}
