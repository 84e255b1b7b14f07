import { inTenThousandths } from '../../engine/steps/review.ts';
import type { Question } from '../../format/schema.ts';
import { percent } from '../../format/wording.ts';
import type { Calibration, ThresholdOption } from '../../protocol/governance/calibration.ts';
import { rateInterval } from './error-bounds.ts';

/** Confidences here are in ten-thousandths, as the engine compares them. */
const WHOLE = 10_000;
const STEP = 500;
/** The chance that any end of any interval given for one question is wrong. */
const RISK = 0.05;

export interface Review {
  by: 'people' | 'agents';
  overridden: boolean;
}

class Counts {
  answers = 0;
  people = { reviewed: 0, overridden: 0 };
  agents = { reviewed: 0, overridden: 0 };
}

function addTo(total: Counts, counts: Counts): Counts {
  total.answers += counts.answers;
  for (const by of ['people', 'agents'] as const) {
    total[by].reviewed += counts[by].reviewed;
    total[by].overridden += counts[by].overridden;
  }
  return total;
}

const rounded = (rate: number, round = Math.round): number => round(rate * WHOLE) / WHOLE;
const sum = <Item>(items: readonly Item[], of: (item: Item) => number): number =>
  items.reduce((total, item) => total + of(item), 0);

type Findings = Pick<
  Calibration,
  'answers' | 'no_confidence' | 'people' | 'agents' | 'bins' | 'options' | 'suggestion' | 'note'
>;

/** What reviews have shown of one model's answers to one question. */
export class Evidence {
  readonly #byConfidence = new Map<number, Counts>();
  readonly #bands = new Map<number, Counts>();
  readonly #inForce = new Set<number>();
  /** A yes-or-no question's threshold is a margin above one half. */
  readonly #floor: number;
  #noConfidence = 0;

  constructor(type: Question['type']) {
    this.#floor = type === 'noul' ? WHOLE / 2 : 0;
  }

  /** `threshold` is the one that was in force. */
  add(confidence: number | null, threshold: number, review?: Review, times = 1): void {
    if (confidence === null) {
      this.#noConfidence += times;
      return;
    }
    this.#inForce.add(this.#cutOf(threshold));
    const key = inTenThousandths(confidence);
    const counts = this.#byConfidence.get(key) ?? new Counts();
    this.#byConfidence.set(key, counts);
    counts.answers += times;
    if (!review) return;
    counts[review.by].reviewed += times;
    counts[review.by].overridden += review.overridden ? times : 0;
  }

  #cutOf(threshold: number): number {
    return this.#floor + inTenThousandths(threshold);
  }

  #between(from: number, to = Number.POSITIVE_INFINITY): Counts {
    const total = new Counts();
    for (const [edge, counts] of this.#bands) if (edge >= from && edge < to) addTo(total, counts);
    return total;
  }

  /** Thousands of confidences fall into a few bands, each known by its lower edge. */
  #cutAt(cuts: readonly number[]): void {
    const edges = [...cuts, ...this.#inForce].sort((a, b) => b - a);
    this.#bands.clear();
    for (const [confidence, counts] of this.#byConfidence) {
      const edge = edges.find((each) => each <= confidence) ?? 0;
      this.#bands.set(edge, addTo(this.#bands.get(edge) ?? new Counts(), counts));
    }
  }

  /**
   * An answer's chance of review changes only at a threshold that was in force. Between two of those, the reviewed
   * answers are a fair sample of all, so each such band is estimated apart and weighed by its answers.
   */
  #option(cut: number, risk: number): ThresholdOption {
    const edges = [cut, ...[...this.#inForce].filter((edge) => edge > cut).sort((a, b) => a - b)];
    const bands = edges
      .map((edge, index) => this.#between(edge, edges[index + 1]))
      .filter(({ answers }) => answers > 0);
    const passed = sum(bands, ({ answers }) => answers);
    const unchecked = sum(bands, ({ answers, people }) => (people.reviewed === 0 ? answers : 0));
    const errors = sum(bands, ({ answers, people }) => (answers * people.overridden) / (people.reviewed || 1));
    const bound = (end: 'low' | 'high'): number =>
      sum(
        bands,
        ({ answers, people }) => answers * rateInterval(people.overridden, people.reviewed, risk / bands.length)[end],
      ) / passed;
    const known = passed > 0 && unchecked === 0;
    return {
      threshold: (cut - this.#floor) / WHOLE,
      reviews: this.#between(0, cut).answers + this.#noConfidence,
      passed,
      unchecked,
      errors: Math.round(errors),
      error_rate: known ? rounded(errors / passed) : null,
      interval: known ? [rounded(bound('low'), Math.floor), rounded(bound('high'), Math.ceil)] : null,
    };
  }

  /** `threshold` and `spotCheck` are those of the newest revision. */
  findings(threshold: number, spotCheck: number, maxError: number): Findings {
    const grid = Array.from({ length: (WHOLE - this.#floor) / STEP }, (_, index) => this.#floor + index * STEP);
    const cuts = [...new Set([...grid, this.#cutOf(threshold)])].sort((a, b) => a - b);
    this.#cutAt(cuts);
    // The risk is shared out among the options, so that picking the best of them does not flatter it.
    const options = cuts.map((cut) => this.#option(cut, RISK / 2 / cuts.length));
    const safe = options.filter(({ interval }) => interval && interval[1] <= maxError);
    // Of those that pass the same answers, the highest: below it nothing was seen.
    const suggestion = safe.findLast(({ passed }) => passed === safe[0]?.passed) ?? null;
    const { answers, people, agents } = this.#between(0);
    const bins = grid.map((from) => ({
      from: from / WHOLE,
      to: (from + STEP) / WHOLE,
      ...this.#between(from === this.#floor ? 0 : from, from + STEP === WHOLE ? undefined : from + STEP),
    }));
    const above = this.#between(this.#cutOf(threshold));
    return {
      answers: answers + this.#noConfidence,
      no_confidence: this.#noConfidence,
      people,
      agents,
      bins,
      options,
      suggestion,
      note: noteOn(suggestion, above, spotCheck, maxError),
    };
  }
}

function noteOn(suggestion: ThresholdOption | null, above: Counts, spotCheck: number, maxError: number): string {
  if (suggestion?.interval) {
    const [low, high] = suggestion.interval.map(percent);
    return `A threshold of ${suggestion.threshold} keeps errors under ${percent(maxError)}: of the answers that it lets through, ${low} to ${high} are wrong, with 95% confidence.`;
  }
  if (above.answers === 0 || above.people.reviewed > 0)
    return `The reviews by people in this window do not show that any threshold keeps errors under ${percent(maxError)}.`;
  const cure =
    spotCheck > 0
      ? `Spot checks are on, at ${percent(spotCheck)}, and no person has settled one in this window.`
      : 'To send a random share of them to review, add aip-spot-check: "5%" to the frontmatter\'s metadata.';
  return `There is no evidence above the threshold: no person has reviewed an answer that confident. ${cure}`;
}
