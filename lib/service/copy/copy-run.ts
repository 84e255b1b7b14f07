import { pendingWork } from '../../engine/due-work.ts';
import { findBreak, payloadLength, type SealedEntry, unseal } from '../../engine/log/chain.ts';
import type { Entry } from '../../engine/log/events.ts';
import { expandLog } from '../../engine/log/expand.ts';
import { fold } from '../../engine/log/fold.ts';
import { toHistoryEntry } from '../../engine/log/history.ts';
import type { Procedure } from '../../format/procedure.ts';
import type { Json } from '../../format/values.ts';
import { sha256 } from '../../host/crypto.ts';
import type { Append, RunRow } from '../../store/store.ts';
import { isoTime } from '../clock.ts';
import { NO_TALLY, tallyAfter } from '../governance/tally.ts';

/** Of an append's entries when expanded, of which each may repeat all that the log holds. */
const APPEND_BYTES = 32 * 1024 * 1024;

/** The appends that put a run into another store. One whose chain is broken goes as it is, unfolded. */
export function planCopy(
  procedure: Procedure,
  row: RunRow,
  sealed: SealedEntry[],
  epoch: number,
): { appends: Append[]; isBroken: boolean } {
  const identity = { id: row.run_id, name: row.name, revision: row.revision };
  const isBroken = findBreak(identity, sealed, sha256) !== undefined || sealed.length !== row.version;
  const { run, entries } = isBroken ? { entries: sealed.map(unseal) } : fold(procedure, identity, sealed);
  // Derived from the log, which the source's due work may have moved on from. A lease starts afresh in the copy.
  const due = (run ? pendingWork(run) : []).map(({ seconds, ...work }) => ({
    ...work,
    due_at: isoTime(Date.now, seconds),
  }));

  const size = Math.ceil(APPEND_BYTES / (payloadLength(sealed) + 1));
  const state = new Map<string, Json>();
  const expand = (part: Entry[]): Entry[] => (isBroken ? part : [...expandLog(procedure, part, state)]);
  const appends: Append[] = [];
  let [from, steps] = [0, 0];
  do {
    const to = Math.min(from + size, sealed.length);
    const [part, isLast] = [entries.slice(from, to), to === sealed.length];
    steps += part.filter(toHistoryEntry).length;
    appends.push({
      epoch,
      row: isLast ? { ...row, version: to } : { ...row, version: to, steps, head: sealed[to - 1]?.hash ?? null },
      previousHead: sealed[from - 1]?.hash ?? null,
      sealed: sealed.slice(from, to),
      expand: () => expand(part),
      tally: isLast ? tallyAfter(NO_TALLY, entries) : null,
      due: isLast ? due : [],
      obsolete: [],
    });
    from = to;
  } while (from < sealed.length);
  return { appends, isBroken };
}
