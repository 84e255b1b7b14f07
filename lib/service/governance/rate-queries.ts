import { byText } from '../../format/read/text.ts';
import type { StepKind, StepOf } from '../../format/schema.ts';
import type { GovernanceQuery, RowOf } from '../../protocol/governance/governance.ts';
import type { Dependencies } from '../dependencies.ts';
import { readLog } from '../runs/logs.ts';
import { KEY } from './tally.ts';
import { Count, type RevisionRuns, readWindow } from './window.ts';

const MODEL_RESOLVERS = ['llm', 'typesafe'];

/** One thing that can go wrong at a step: the keys that count every time that it could have, and the key that counts when it did. */
interface Measure<Labels> {
  labels: Labels;
  chances: string[];
  hit: string;
}

interface Rate<Labels> {
  labels: { name: string; step: string } & Labels;
  total: number;
  hits: Count;
  rate: number;
}

/** A name's revisions are added together. Rows with no hits are left out; the most hits come first, then the highest rate. */
function rates<Kind extends StepKind, Labels extends Record<string, string>>(
  revisions: readonly RevisionRuns[],
  kind: Kind,
  measures: (step: StepOf<Kind>) => Measure<Labels>[],
): Rate<Labels>[] {
  const rows = new Map<string, Omit<Rate<Labels>, 'rate'>>();
  for (const { name, procedure, count } of revisions) {
    for (const step of procedure.definition.steps.filter((each): each is StepOf<Kind> => each.kind === kind)) {
      for (const { labels, chances, hit } of measures(step)) {
        const key = [name, step.name, ...Object.values(labels)].join(' ');
        const row = rows.get(key) ?? { labels: { name, step: step.name, ...labels }, total: 0, hits: new Count() };
        row.total += chances.reduce((sum, chance) => sum + count(chance).times, 0);
        row.hits.add(count(hit));
        rows.set(key, row);
      }
    }
  }
  return [...rows]
    .filter(([, { hits }]) => hits.times > 0)
    .sort(([keyA, a], [keyB, b]) => b.hits.times - a.hits.times || a.total - b.total || byText(keyA, keyB))
    .map(([, row]) => ({ ...row, rate: Math.round((row.hits.times / row.total) * 10_000) / 10_000 }));
}

export async function overriddenDecisions(
  deps: Dependencies,
  query: GovernanceQuery,
): Promise<RowOf<'overridden-decisions'>[]> {
  return rates(await readWindow(deps, query), 'decision', ({ name, questions }) =>
    Object.keys(questions).flatMap((question) =>
      MODEL_RESOLVERS.map((resolver) => ({
        labels: { question, resolver },
        chances: [KEY.decidedBy(name, resolver)],
        hit: KEY.overridden(name, resolver, question),
      })),
    ),
  ).map(({ labels, total, hits, rate }) => ({
    ...labels,
    decided: total,
    overridden: hits.times,
    rate,
    run_ids: hits.run_ids,
  }));
}

export async function manualDecisions(
  deps: Dependencies,
  query: GovernanceQuery,
): Promise<RowOf<'manual-decisions'>[]> {
  return rates(await readWindow(deps, query), 'decision', ({ name }) => [
    { labels: {}, chances: [KEY.passed(name)], hit: KEY.decidedBy(name, 'manual') },
  ]).map(({ labels, total, hits, rate }) => ({
    ...labels,
    decided: total,
    manual: hits.times,
    rate,
    run_ids: hits.run_ids,
  }));
}

export async function failingScripts(deps: Dependencies, query: GovernanceQuery): Promise<RowOf<'failing-scripts'>[]> {
  const failing = rates(await readWindow(deps, query), 'execution', ({ name, script }) => [
    { labels: { script }, chances: [KEY.passed(name), KEY.failed(name)], hit: KEY.failed(name) },
  ]);
  const rows: RowOf<'failing-scripts'>[] = [];
  for (const { labels, total, hits, rate } of failing.slice(0, query.limit)) {
    const log = await readLog(deps.store, hits.run_ids[0] ?? '');
    const last = log
      .flatMap((entry) => (entry.type === 'failure' && entry.step === labels.step ? [entry.payload.failure] : []))
      .at(-1);
    const { message: last_error = '', exit_code = null, stderr = null } = last ?? {};
    rows.push({
      ...labels,
      ran: total,
      failed: hits.times,
      rate,
      last_error,
      exit_code,
      stderr,
      run_ids: hits.run_ids,
    });
  }
  return rows;
}
