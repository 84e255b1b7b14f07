import { unseal } from '../../engine/chain.ts';
import type { Actor, Attribution, Entry } from '../../engine/events.ts';
import type { Procedure } from '../../format/procedure.ts';
import type { Question, StepOf } from '../../format/schema.ts';
import { spotCheckRate } from '../../format/spot-check.ts';
import { thresholdOf } from '../../format/steps.ts';
import { type JsonObject, own } from '../../format/values.ts';
import type { Calibration } from '../../protocol/calibration.ts';
import type { GovernanceQuery } from '../../protocol/governance.ts';
import type { RunRow, Store } from '../../store/store.ts';
import { BUILT_IN } from '../identities.ts';
import { eachLog } from '../logs.ts';
import type { RunParts } from '../parts.ts';
import { Evidence, type Review } from './evidence.ts';
import { byText, RUN_IDS_SHOWN } from './window.ts';

type Decision = StepOf<'decision'>;
type EntryOf<Type extends Entry['type']> = Extract<Entry, { type: Type }>;
type Labels = Pick<
  Calibration,
  'name' | 'revision' | 'step' | 'question' | 'type' | 'model' | 'threshold' | 'spot_check'
>;

interface Subject {
  labels: Labels;
  meaning: string;
  evidence: Evidence;
  run_ids: string[];
}

/** Answers to another wording, or from other inputs, say nothing of this one. */
const meaningOf = ({ inputs, history }: Decision, question: Question): string =>
  JSON.stringify([question, inputs.map(({ name }) => name).sort(), history]);

/** Gathers each model's answers to each question. It is given the newest runs first. */
class Gatherer {
  readonly subjects = new Map<string, Subject>();
  readonly #store: Store;
  readonly #meanings = new WeakMap<Question, string>();
  readonly #isToken = new Map<string, boolean>();

  constructor(store: Store) {
    this.#store = store;
  }

  async read(row: RunRow, procedure: Procedure, log: readonly Entry[]): Promise<void> {
    for (const entry of log) {
      if (entry.type !== 'proposal' && (entry.type !== 'step' || entry.payload.kind !== 'decision')) continue;
      const attribution = entry.payload.attribution as Attribution;
      const [previous, next] = [log[entry.seq - 1], log[entry.seq + 1]];
      // An answer is counted once: when it is settled, if it has been.
      if (attribution.resolver === 'manual' || (entry.type === 'proposal' && next?.type === 'step')) continue;
      const proposal = previous?.type === 'proposal' ? previous : undefined;
      const by =
        proposal && (await this.#isPerson(entry.actor, [row.started_by, proposal.actor])) ? 'people' : 'agents';

      const step = procedure.step(entry.step) as Decision;
      for (const [name, question] of Object.entries(step.questions)) {
        const subject = this.#subject(row, procedure, step, name, attribution.model ?? attribution.resolver);
        if (subject.meaning !== this.#meaningOf(step, question)) continue;
        const review = entry.type === 'step' ? reviewOf(name, entry, proposal, by) : undefined;
        subject.evidence.add(
          own(attribution.confidence ?? {}, name) ?? null,
          thresholdOf(step, name, question),
          review,
        );
        const { run_ids } = subject;
        if (by === 'people' && review?.overridden && run_ids.length < RUN_IDS_SHOWN && !run_ids.includes(row.run_id))
          run_ids.push(row.run_id);
      }
    }
  }

  /** An agent often holds its user's token. So a user counts as a person if signed in, or if the run is not their own. */
  async #isPerson({ id, kind, token_id }: Actor, involved: readonly Actor[]): Promise<boolean> {
    if (kind !== 'user') return false;
    if (involved.every((actor) => actor.id !== id)) return true;
    if (token_id === undefined || Object.hasOwn(BUILT_IN, token_id)) return false;
    // Sessions are forgotten once they have expired, and tokens never are.
    if (!this.#isToken.has(token_id))
      this.#isToken.set(token_id, (await this.#store.access.credential({ id: token_id }))?.kind === 'token');
    return !this.#isToken.get(token_id);
  }

  #meaningOf(step: Decision, question: Question): string {
    if (!this.#meanings.has(question)) this.#meanings.set(question, meaningOf(step, question));
    return this.#meanings.get(question) as string;
  }

  #subject({ name, revision }: RunRow, procedure: Procedure, step: Decision, question: string, model: string): Subject {
    const key = [name, step.name, question, model].join(' ');
    const known = this.subjects.get(key);
    if (known) return known;
    const asked = step.questions[question] as Question;
    const threshold = thresholdOf(step, question, asked);
    const spot_check = spotCheckRate(procedure.definition.frontmatter.metadata);
    const subject = {
      labels: { name, revision, step: step.name, question, type: asked.type, model, threshold, spot_check },
      meaning: this.#meaningOf(step, asked),
      evidence: new Evidence(asked.type),
      run_ids: [],
    };
    this.subjects.set(key, subject);
    return subject;
  }
}

/** A confident answer that merely stood beside a doubtful one was not put to the reviewer, and is no fair sample. */
function reviewOf(
  question: string,
  { payload: { attribution, result } }: EntryOf<'step'>,
  proposal: EntryOf<'proposal'> | undefined,
  by: Review['by'],
): Review | undefined {
  if (!attribution?.proposed || proposal?.payload.review.every((item) => item.question !== question)) return undefined;
  return { by, overridden: attribution.proposed[question] !== (result.answers as JsonObject)[question] };
}

export async function calibration({ store, procedures }: RunParts, query: GovernanceQuery): Promise<Calibration[]> {
  const { name, revision, window, limit, max_error } = query;
  const gatherer = new Gatherer(store);
  for await (const batch of eachLog(store, { name, revision }, window))
    for (const { row, sealed } of batch) await gatherer.read(row, await procedures.get(row), sealed.map(unseal));
  return [...gatherer.subjects]
    .sort(([a], [b]) => byText(a, b))
    .slice(0, limit)
    .map(([, { labels, evidence, run_ids }]) => ({
      ...labels,
      ...evidence.findings(labels.threshold, labels.spot_check, max_error),
      max_error,
      run_ids,
    }));
}
