import { setImmediate as nextTurn } from 'node:timers/promises';
import { byText } from '../../format/read/text.ts';
import type { Question, StepOf } from '../../format/schema.ts';
import { spotCheckRate } from '../../format/spot-check.ts';
import { getThreshold } from '../../format/steps/decision.ts';
import type { Calibration } from '../../protocol/governance/calibration.ts';
import type { GovernanceQuery } from '../../protocol/governance/governance.ts';
import { LISTS_RUNS, type Store, type Sum } from '../../store/store.ts';
import type { Dependencies } from '../dependencies.ts';
import { Evidence, type Review } from './evidence.ts';
import { type ModelAnswer, readAnswerKey } from './model-answers.ts';
import { readTally } from './tally.ts';
import { RUN_IDS_SHOWN, toWindow } from './window.ts';

const SUMS_AT_ONCE = 2_000;

type Decision = StepOf<'decision'>;
type Labels = Pick<
  Calibration,
  'name' | 'revision' | 'step' | 'question' | 'type' | 'model' | 'threshold' | 'spot_check'
>;

/** One model's answers to one question. */
interface Subject {
  labels: Labels;
  meaning: string;
  evidence: Evidence;
  overriddenByPeople: Sum['runs'][];
}

/** Answers to another wording, or from other inputs, say nothing of this one. */
const meaningOf = ({ inputs, history }: Decision, question: Question): string =>
  JSON.stringify([question, inputs.map(({ name }) => name).sort(), history]);

/** Newest first. */
async function answerSums(store: Store, query: GovernanceQuery): Promise<Sum[]> {
  const stored = await store.history.sums(toWindow(query), 'answers');
  const sums = stored.filter(({ key }) => key !== LISTS_RUNS);
  for (const { name, revision, runs } of stored.filter(({ key }) => key === LISTS_RUNS)) {
    for (const run of runs) {
      for (const [key, total] of Object.entries((await readTally(store, run.id)).answers))
        sums.push({ name, revision, key, total, last: run.position, runs: [run] });
    }
  }
  return sums.sort((a, b) => b.last - a.last);
}

/** Sessions are forgotten once they have expired, and tokens never are. */
async function loadReviewers(store: Store): Promise<(reviewer: string) => Review['by']> {
  const agents = new Set(['agents', ...(await store.access.credentials({ kind: 'token' })).map(({ id }) => id)]);
  return (reviewer) => (agents.has(reviewer) ? 'agents' : 'people');
}

export async function calibration({ store, procedures }: Dependencies, query: GovernanceQuery): Promise<Calibration[]> {
  const [sums, kindOf] = await Promise.all([answerSums(store, query), loadReviewers(store)]);
  const subjects = new Map<string, Subject>();

  /** Where a revision's answers count, and under which threshold they were given. The newest revision sets the meaning. */
  async function placeOf(
    { name, revision }: Sum,
    { step, question, model }: ModelAnswer,
  ): Promise<{ subject?: Subject; threshold: number }> {
    const procedure = await procedures.get({ name, revision });
    const decision = procedure.step(step) as Decision;
    const asked = decision.questions[question] as Question;
    const [meaning, threshold] = [meaningOf(decision, asked), getThreshold(decision, question, asked)];
    const key = [name, step, question, model].join(' ');
    const spot_check = spotCheckRate(procedure.definition.frontmatter.metadata);
    const subject = subjects.get(key) ?? {
      labels: { name, revision, step, question, type: asked.type, model, threshold, spot_check },
      meaning,
      evidence: new Evidence(asked.type),
      overriddenByPeople: [],
    };
    subjects.set(key, subject);
    return { subject: subject.meaning === meaning ? subject : undefined, threshold };
  }

  const places = new Map<string, Awaited<ReturnType<typeof placeOf>>>();
  for (const [index, sum] of sums.entries()) {
    if ((index + 1) % SUMS_AT_ONCE === 0) await nextTurn();
    const answer = readAnswerKey(sum.key);
    const { step, question, model, confidence, reviewer, overridden } = answer;
    const key = `${sum.revision} ${step} ${question} ${model}`;
    const place = places.get(key) ?? (await placeOf(sum, answer));
    places.set(key, place);
    const review = reviewer === undefined ? undefined : { by: kindOf(reviewer), overridden };
    place.subject?.evidence.add(confidence, place.threshold, review, sum.total);
    if (overridden && review?.by === 'people') place.subject?.overriddenByPeople.push(sum.runs);
  }

  const { limit, max_error } = query;
  return [...subjects]
    .sort(([a], [b]) => byText(a, b))
    .slice(0, limit)
    .map(([, { labels, evidence, overriddenByPeople }]) => {
      const newest = overriddenByPeople.flat().sort((a, b) => b.position - a.position);
      return {
        ...labels,
        ...evidence.findings(labels.threshold, labels.spot_check, max_error),
        max_error,
        run_ids: [...new Set(newest.map(({ id }) => id))].slice(0, RUN_IDS_SHOWN),
      };
    });
}
