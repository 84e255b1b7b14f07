import { expandLog, producedBy } from '../../engine/log/expand.ts';
import type { Procedure } from '../../format/procedure.ts';
import type { GovernanceQuery, RowOf } from '../../protocol/governance/governance.ts';
import type { RevisionRef, RunGroup } from '../../store/store.ts';
import type { Dependencies } from '../dependencies.ts';
import { readLog } from '../runs/logs.ts';
import { KEY } from './tally.ts';
import { groupsIn } from './window.ts';

const RUNS_AT_ONCE = 16;

/** The newest run's come first, in the order in which they were given. Only the logs of runs that have one are read. */
export async function approvals(deps: Dependencies, query: GovernanceQuery): Promise<RowOf<'approvals'>[]> {
  const runs: (RunGroup['newest'][number] & RevisionRef & { procedure: Procedure })[] = [];
  for await (const { name, revision, procedure, counts, newest } of groupsIn(deps, query, { ids: query.limit })) {
    if ([...procedure.approvals].some((step) => Object.hasOwn(counts, KEY.passed(step))))
      runs.push(...newest.map((run) => ({ ...run, name, revision, procedure })));
  }
  runs.sort((a, b) => b.position - a.position);

  const readRows = async ({ id, name, revision, procedure }: (typeof runs)[number]): Promise<RowOf<'approvals'>[]> => {
    const log = await readLog(deps.store, id);
    const rows = expandLog(procedure, log).flatMap((entry) => {
      const { step, actor, at, type, payload } = entry;
      if (type !== 'step' || !payload.approval) return [];
      return [
        {
          run_id: id,
          name,
          revision,
          step,
          requester: log[0]?.actor.name ?? '',
          approver: actor.name,
          inputs: payload.input ?? {},
          answer: producedBy(entry),
          comment: payload.approval.comment,
          at,
          run_ids: [id],
        },
      ];
    });
    return rows.toArray();
  };
  const rows: RowOf<'approvals'>[] = [];
  for (let from = 0; from < runs.length && rows.length < query.limit; from += RUNS_AT_ONCE)
    rows.push(...(await Promise.all(runs.slice(from, from + RUNS_AT_ONCE).map(readRows))).flat());
  return rows;
}
