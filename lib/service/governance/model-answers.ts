import type { Actor, Attribution, Entry } from '../../engine/log/events.ts';
import { inTenThousandths } from '../../engine/steps/review.ts';
import { type JsonObject, own } from '../../format/values.ts';
import { LISTS_RUNS } from '../../store/store.ts';
import { BUILT_IN } from '../access/identities.ts';

export type Proposal = Extract<Entry, { type: 'proposal' }>;

/** A model's answer to one question, as a key of a tally's `answers` has it. Stores keep these keys. */
export interface ModelAnswer {
  step: string;
  question: string;
  model: string;
  confidence: number | null;
  /** Who reviewed it: `people`, `agents`, or the id of a credential, whose kind tells. */
  reviewer?: string;
  overridden: boolean;
}

/** A name may hold spaces, and characters that a store would not give back. */
const escaped = (name: string): string => name.replace(/[^\w./:-]/g, (unit) => `%${unit.charCodeAt(0)};`);
const unescaped = (text: string): string => text.replace(/%(\d+);/g, (_, code) => String.fromCharCode(code));

export function readAnswerKey(key: string): ModelAnswer {
  const overridden = key.startsWith(LISTS_RUNS);
  const [step = '', question = '', confidence, reviewer, model = ''] = key
    .slice(overridden ? LISTS_RUNS.length : 0)
    .split(' ');
  return {
    step,
    question: unescaped(question),
    model: unescaped(model),
    confidence: confidence ? Number(confidence) / 10_000 : null,
    reviewer: reviewer || undefined,
    overridden,
  };
}

function keyOf(step: string, question: string, attribution: Attribution, reviewer = '', overridden = false): string {
  const confidence = own(attribution.confidence ?? {}, question) ?? null;
  const model = escaped(attribution.model ?? attribution.resolver);
  return `${overridden ? LISTS_RUNS : ''}${step} ${escaped(question)} ${confidence === null ? '' : inTenThousandths(confidence)} ${reviewer} ${model}`;
}

export const proposedKeys = ({ step, payload }: Proposal): string[] =>
  Object.keys(payload.answers).map((question) => keyOf(step, question, payload.attribution));

/** An agent often holds its user's token. So a user counts as a person if signed in, or if the run is not their own. */
function reviewerOf({ id, kind, token_id }: Actor, involved: readonly string[]): string {
  if (kind !== 'user') return 'agents';
  if (!involved.includes(id)) return 'people';
  return token_id === undefined || Object.hasOwn(BUILT_IN, token_id) ? 'agents' : token_id;
}

/** For a model's decision that is complete, with the proposal that it settles, if any. */
export function settledKeys(
  { step, actor, payload }: Extract<Entry, { type: 'step' }>,
  proposal: Proposal | undefined,
  starter: string,
): string[] {
  const attribution = payload.attribution as Attribution;
  const { proposed } = attribution;
  const reviewer = proposal ? reviewerOf(actor, [starter, proposal.actor.id]) : 'agents';
  return Object.entries(payload.result.answers as JsonObject).map(([question, answer]) => {
    // A confident answer that merely stood beside a doubtful one was not put to the reviewer, and is no fair sample.
    const reviewed = proposed && (proposal?.payload.review.some((item) => item.question === question) ?? true);
    return reviewed
      ? keyOf(step, question, attribution, reviewer, proposed[question] !== answer)
      : keyOf(step, question, attribution);
  });
}
