import type { Entry } from '../../engine/log/events.ts';
import { branchTaken } from '../../engine/steps/router.ts';
import { completedBy } from '../../format/steps.ts';
import { type JsonObject, own } from '../../format/values.ts';
import type { Store, Tally } from '../../store/store.ts';
import { readLog } from '../runs/logs.ts';
import { type Proposal, proposedKeys, settledKeys } from './model-answers.ts';

/** The keys of a tally's counts. Stores keep them, so a change of meaning needs a migration. Step names have no spaces. */
export const KEY = {
  passed: (step: string): string => step,
  failed: (step: string): string => `${step} failed`,
  branch: (router: string, value: string): string => `${router} = ${value}`,
  decidedBy: (step: string, resolver: string): string => `${step} by ${resolver}`,
  overridden: (step: string, resolver: string, question: string): string => `${step} by ${resolver} not ${question}`,
};

export interface RunningTally extends Tally {
  /** When the run came to the step that it is at. */
  arrived: string;
  starter: string;
  /** Its answers are counted as unreviewed until it is settled. */
  proposal?: Proposal;
}

export const NO_TALLY: RunningTally = {
  counts: {},
  waits: {},
  answers: {},
  arrived: '',
  starter: '',
  proposal: undefined,
};

const MOST_KEYS_CARRIED = 100;

/** A tally is rewritten at every step, so one that grows with its run is dropped until the run ends. */
export const ifSmall = (tally: RunningTally): RunningTally | null =>
  Object.keys(tally.counts).length + Object.keys(tally.answers).length > MOST_KEYS_CARRIED ? null : tally;

function add(totals: Record<string, number>, key: string, amount: number): void {
  totals[key] = (own(totals, key) ?? 0) + amount;
}

export function tallyAfter(before: RunningTally, entries: readonly Entry[]): RunningTally {
  const tally = {
    ...before,
    counts: { ...before.counts },
    waits: { ...before.waits },
    answers: { ...before.answers },
  };
  for (const event of entries) {
    const { step, at } = event;
    if (event.type === 'start') [tally.arrived, tally.starter] = [at, event.actor.id];
    if (event.type === 'proposal') {
      tally.proposal = event;
      for (const key of proposedKeys(event)) add(tally.answers, key, 1);
    }
    if (event.type === 'failure') add(tally.counts, KEY.failed(step), 1);
    if (event.type !== 'step') continue;

    const { result, attribution, approval, seconds = 0 } = event.payload;
    const branch = branchTaken(event.payload);
    // The end is not counted, since a run's status says as much.
    if (branch === undefined && completedBy(event.payload) === 'engine') continue;
    add(tally.counts, KEY.passed(step), 1);
    if (branch !== undefined) add(tally.counts, KEY.branch(step, branch), 1);
    else add(tally.waits, step, Math.max(0, Math.round(Date.parse(at) - Date.parse(tally.arrived) - seconds * 1000)));
    tally.arrived = at;

    // An approval is a person's by design, so it is no decision that lacked a model.
    if (event.payload.kind !== 'decision' || !attribution || approval) continue;
    add(tally.counts, KEY.decidedBy(step, attribution.resolver), 1);
    if (attribution.resolver === 'manual') continue;
    for (const key of tally.proposal ? proposedKeys(tally.proposal) : []) {
      add(tally.answers, key, -1);
      if (tally.answers[key] === 0) delete tally.answers[key];
    }
    for (const key of settledKeys(event, tally.proposal, tally.starter)) add(tally.answers, key, 1);
    tally.proposal = undefined;
    for (const [question, proposed] of Object.entries(attribution.proposed ?? {})) {
      if (proposed !== (result.answers as JsonObject)[question])
        add(tally.counts, KEY.overridden(step, attribution.resolver, question), 1);
    }
  }
  return tally;
}

/** For a run whose tally was too large to keep. */
export const readTally = async (store: Store, id: string, version?: number): Promise<RunningTally> =>
  tallyAfter(NO_TALLY, await readLog(store, id, version));
