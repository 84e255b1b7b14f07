import type { SealedEntry } from '../../engine/log/chain.ts';
import { type LogFault, verifyLog } from '../../engine/verify.ts';
import { revisionId } from '../../format/revision.ts';
import { sha256 } from '../../host/crypto.ts';
import { hasKind } from '../errors.ts';
import { type Http, route } from '../http.ts';
import type { Handle } from '../runs/run-file.ts';
import { download } from '../skills/download.ts';
import type { AuditReport } from './report.ts';
import { holdsTrail } from './trail.ts';
import { procedureIn } from './verify-export.ts';

type Witness = Handle & { version: number; head: string };

async function faultIn(http: Http, seen: Witness, log: readonly SealedEntry[]): Promise<LogFault | undefined> {
  const last = seen.version - 1;
  if (log.length <= last)
    return {
      entry: log.length,
      message: `This machine saw ${seen.version} entries, and the server has ${log.length}.`,
    };
  const procedure = procedureIn(seen, (await download(http, revisionId(seen))).files);
  if (typeof procedure === 'string') return { entry: 0, message: procedure };
  const { fault } = verifyLog(procedure, { ...seen, id: seen.run_id }, log, sha256);
  if (fault) return fault;
  if (log[last]?.hash !== seen.head)
    return {
      entry: last,
      message: 'Its hash is not the head that this machine saw: the log was rewritten at or before it.',
    };
  if (!seen.trail || holdsTrail(log, seen.trail)) return undefined;
  return {
    entry: Math.max(...seen.trail.versions) - 1,
    message: 'A head that this machine saw earlier is not in the log: it was rewritten at or before this entry.',
  };
}

/** Holds the server's log against each head that this machine was given as it acted on the run. */
export async function verifyServedRun(http: Http, seen: Witness): Promise<AuditReport> {
  const { run_id } = seen;
  const log = await http.list<SealedEntry>(route`/runs/${run_id}/log`, { encoding: 'stored' }).catch((error) => {
    if (hasKind(error, 'not_found')) return [];
    throw error;
  });
  const fault = await faultIn(http, seen, log);
  return { ok: !fault, runs: 1, entries: log.length, faults: fault ? [{ run_id, ...fault }] : [] };
}
