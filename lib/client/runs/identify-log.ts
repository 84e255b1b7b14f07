import { findBreak } from '../../engine/log/chain.ts';
import { sha256 } from '../../host/crypto.ts';
import type { Env } from '../../host/paths.ts';
import { NotFound } from '../errors.ts';
import { CachedRevision } from '../skills/cache.ts';
import { LogFile } from './log-file.ts';
import type { Handle } from './run-file.ts';

/** What opens a folder run whose run file is lost. A log does not name its revision, but its first hash fits only one. */
export function identifyLog(id: string, logFile: string, env: Env): Partial<Handle> {
  const first = new LogFile(logFile).readNew()[0]?.entries[0];
  const ref =
    first && CachedRevision.list(env).find((each) => findBreak({ id, ...each }, [first], sha256) === undefined);
  if (ref) return { ...ref, skill_dir: new CachedRevision(ref, env).dir, log_file: logFile };
  throw new NotFound(
    'not_found',
    `Run ${id} has no usable run file, and ${logFile} fits no skill that is cached here.`,
  );
}
