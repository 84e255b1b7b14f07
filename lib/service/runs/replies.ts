import type { Entry } from '../../engine/log/events.ts';
import { buildHistory } from '../../engine/log/history.ts';
import { needsHistory, replyFor, type ViewOptions } from '../../engine/outcome.ts';
import type { Reply } from '../../engine/outcome-schema.ts';
import type { Visit } from '../../engine/steps/behaviour.ts';
import { toViewer } from '../../protocol/access/authorize.ts';
import type { Caller } from '../access/caller.ts';
import type { Dependencies } from '../dependencies.ts';
import { readLog } from './logs.ts';

/** `entries` are the last of the run's log, and need not be stored yet. */
export async function viewFor(
  { store, defaultTimeout }: Dependencies,
  caller: Caller,
  { procedure, run }: Visit,
  entries: readonly Entry[] = [],
): Promise<ViewOptions> {
  const earlier = needsHistory(procedure, run) && (await readLog(store, run.id, run.version - entries.length));
  const history = earlier ? buildHistory(procedure, [...earlier, ...entries]) : undefined;
  return { defaultTimeout, history, viewer: toViewer(caller) };
}

export const buildReply = async (
  deps: Dependencies,
  caller: Caller,
  visit: Visit,
  entries: readonly Entry[] = [],
): Promise<Reply> => replyFor(visit.procedure, visit.run, entries, await viewFor(deps, caller, visit, entries));
