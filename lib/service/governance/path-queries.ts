import type { Procedure } from '../../format/procedure.ts';
import { byText } from '../../format/read/text.ts';
import type { Step } from '../../format/schema.ts';
import { getExits } from '../../format/steps.ts';
import { own } from '../../format/values.ts';
import type { GovernanceQuery, RowOf } from '../../protocol/governance/governance.ts';
import type { Dependencies } from '../dependencies.ts';
import { findLoops } from './loops.ts';
import { KEY } from './tally.ts';
import { Count, groupsIn, readWindow, toWindow } from './window.ts';

/** The ways out of a step, each with the key that counts it. */
const countedExits = (step: Step): { value: string | null; to: string; key: string }[] =>
  getExits(step).map(({ value, to }) => ({
    value,
    to,
    key: value === null ? KEY.passed(step.name) : KEY.branch(step.name, value),
  }));

export async function untakenBranches(
  deps: Dependencies,
  query: GovernanceQuery,
): Promise<RowOf<'untaken-branches'>[]> {
  return (await readWindow(deps, query)).flatMap(({ name, revision, procedure, runs, count }) =>
    procedure.definition.steps.flatMap((step) =>
      countedExits(step).flatMap(({ value, to, key }) => {
        if (value === null || count(key).times > 0) return [];
        const passed = count(KEY.passed(step.name));
        return [
          { name, revision, router: step.name, value, to, runs, router_runs: passed.runs, run_ids: passed.run_ids },
        ];
      }),
    ),
  );
}

/** For each loop, the keys that count its turns. */
const turnsOf = ({ definition }: Procedure): { step: string; keys: string[] }[] =>
  findLoops(definition.steps).map(({ head, tails }) => ({
    step: head.name,
    keys: tails.flatMap(countedExits).flatMap(({ to, key }) => (to === head.name ? [key] : [])),
  }));

export async function repeatedCycles(deps: Dependencies, query: GovernanceQuery): Promise<RowOf<'repeated-cycles'>[]> {
  const found: { position: number; row: RowOf<'repeated-cycles'> }[] = [];
  const loops = new Map<string, ReturnType<typeof turnsOf>>();
  for await (const group of groupsIn(deps, query, { ids: query.limit })) {
    const { name, revision, procedure, counts, status, newest } = group;
    const turns = loops.get(revision) ?? turnsOf(procedure);
    loops.set(revision, turns);
    for (const { step, keys } of turns) {
      const repeats = keys.reduce((sum, key) => sum + (own(counts, key) ?? 0), 0);
      for (const { id, position } of repeats > query.repeats ? newest : [])
        found.push({ position, row: { name, revision, run_id: id, status, step, repeats, run_ids: [id] } });
    }
  }
  return found.sort((a, b) => b.row.repeats - a.row.repeats || b.position - a.position).map(({ row }) => row);
}

export async function traffic(deps: Dependencies, query: GovernanceQuery): Promise<RowOf<'traffic'>[]> {
  const [revisions, stored] = await Promise.all([
    readWindow(deps, query),
    deps.store.history.sums(toWindow(query), 'waits'),
  ]);
  const waits = new Map(stored.map(({ revision, key, total }) => [`${revision} ${key}`, total]));
  return revisions.flatMap(({ name, revision, procedure, waits: untallied, count }) =>
    procedure.definition.steps.flatMap((step) => {
      const visits = count(KEY.passed(step.name)).times;
      const waited = untallied.reduce(
        (sum, each) => sum + (own(each, step.name) ?? 0),
        waits.get(`${revision} ${step.name}`) ?? 0,
      );
      const wait_seconds = visits > 0 ? Math.round(waited / visits) / 1000 : null;
      return countedExits(step).map(({ value, to, key }) => {
        const { times, run_ids } = count(key);
        return { name, revision, from: step.name, value, to, count: times, wait_seconds, run_ids };
      });
    }),
  );
}

export async function activity(deps: Dependencies, query: GovernanceQuery): Promise<RowOf<'activity'>[]> {
  const days = new Map<string, { all: Count; byStatus: Omit<RowOf<'activity'>, 'day' | 'runs' | 'run_ids'> }>();
  for await (const { day, status, runs, newest } of groupsIn(deps, query, { byTally: false })) {
    const totals = days.get(day) ?? {
      all: new Count(),
      byStatus: { done: 0, failed: 0, cancelled: 0, paused: 0, running: 0 },
    };
    totals.all.add({ times: runs, runs, newest });
    totals.byStatus[status] += runs;
    days.set(day, totals);
  }
  return [...days]
    .sort(([a], [b]) => byText(b, a))
    .map(([day, { all, byStatus }]) => ({ day, runs: all.runs, ...byStatus, run_ids: all.run_ids }));
}
