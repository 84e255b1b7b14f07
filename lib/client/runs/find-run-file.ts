import { existsSync } from 'node:fs';
import path from 'node:path';
import { quote } from '../../format/wording.ts';
import type { Connection } from '../connection.ts';
import { hasKind, NotFound } from '../errors.ts';
import { type Handle, RUN_ID, RunFile, runFilePath } from './run-file.ts';

/** Run files are not flushed to disk, so a power cut may leave one empty or torn. */
export function readRunFile(file: string): RunFile | 'damaged' | undefined {
  try {
    return RunFile.read(file);
  } catch (error) {
    if (hasKind(error, 'invalid_run_file')) return 'damaged';
    throw error;
  }
}

/** Where a run is kept, for one that has no usable run file: in a log on this machine, or else on the server. */
async function locate(runId: string, { env, settings }: Connection): Promise<Partial<Handle>> {
  const logFile = runFilePath(runId, env).replace(/\.json$/, '.log');
  if (existsSync(logFile)) return (await import('./identify-log.ts')).identifyLog(runId, logFile, env);
  if (settings.server) return { server: settings.server };
  throw new NotFound('not_found', `There is no run ${runId} on this machine, and no server is set.`);
}

/** The run file that an id or a path names. Where the usual one is missing or damaged, a new one takes its place. */
export async function findRunFile(idOrFile: string, connection: Connection): Promise<RunFile> {
  const run_id = path.basename(idOrFile, '.json');
  const usual = runFilePath(run_id, connection.env);
  if (!RUN_ID.test(idOrFile) && !(RUN_ID.test(run_id) && path.resolve(idOrFile) === usual && existsSync(usual))) {
    const given = RunFile.read(idOrFile);
    if (given) return given;
    throw new NotFound(
      'not_found',
      `${quote(idOrFile)} is neither a run's id, which is 16 hex digits, nor a run file.`,
    );
  }
  const found = readRunFile(usual);
  if (found instanceof RunFile) return found;

  const home = await locate(run_id, connection);
  const handle = { run_id, name: '', revision: '', workdir: process.cwd(), created: Date.now() / 1000, ...home };
  const file = new RunFile(usual, handle);
  file.rebuilt = found === 'damaged' || !home.server;
  return file;
}
