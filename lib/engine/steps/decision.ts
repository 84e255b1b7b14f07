import type { StepOf } from '../../format/schema.ts';
import { getThreshold } from '../../format/steps/decision.ts';
import { isObject, type Json, type JsonObject } from '../../format/values.ts';
import { quote } from '../../format/wording.ts';
import { pauseControls } from '../approvals.ts';
import type { Attribution, Completion, Event, Payload } from '../log/events.ts';
import { inputsFor } from '../run.ts';
import { assertFit, findMismatch, shapeOfQuestions } from '../values/fit.ts';
import { checkJson } from '../values/json.ts';
import { badAttribution, readAttribution } from './attribution.ts';
import { completed, followingStep, type WaitingBehaviour } from './behaviour.ts';
import { doubts, spotChecks } from './review.ts';
import { isDrawn } from './spot-check.ts';

type Decision = StepOf<'decision'>;

const decided = (step: Decision, answers: JsonObject, attribution: Attribution): Event =>
  completed(step, { result: { answers }, attribution });

function assertAnswers(step: Decision, answers: Json): asserts answers is JsonObject {
  const what = `The answer to step ${quote(step.name)}`;
  assertFit(answers, shapeOfQuestions(step.questions), { what, kind: 'invalid_input', step: step.name });
}

/** Completes a decision, unless a model gave it and is not sure enough, or it is `drawn` for a spot check: then it is a proposal. */
function decide(step: Decision, answers: Json, claimed: unknown, drawn: boolean): Event {
  assertAnswers(step, answers);
  const attribution = readAttribution(step, claimed);
  if (attribution.resolver === 'manual' || attribution.reviewed) return decided(step, answers, attribution);
  const doubted = doubts(step, answers, attribution);
  const review = drawn ? [...doubted, ...spotChecks(step, attribution, doubted)] : doubted;
  if (review.length === 0) return decided(step, answers, attribution);
  return { type: 'proposal', step: step.name, payload: { answers, attribution, review } };
}

/** Completes a decision under review: the model's answers, with the reviewer's overrides. */
function settle(step: Decision, proposal: Payload<'proposal'>, overrides: Json, claimed: unknown): Event {
  if (readAttribution(step, claimed).resolver !== 'manual')
    throw badAttribution(step, 'a model cannot settle a review.');
  const given = isObject(overrides) && Object.entries(overrides).filter(([, value]) => value !== undefined);
  const answers = given ? { ...proposal.answers, ...Object.fromEntries(given) } : overrides;
  assertAnswers(step, answers);
  return decided(step, answers, { ...proposal.attribution, reviewed: true, proposed: proposal.answers });
}

/** A spot check is a matter of luck, so it is never a review that is gained or lost. */
function changeOfReview(before: Decision, after: Decision, payload: Completion | Payload<'proposal'>) {
  const attribution = payload.attribution as Attribution;
  if (attribution.resolver === 'manual') return undefined;
  const isProposal = 'review' in payload;
  const answers = isProposal ? payload.answers : (attribution.proposed ?? (payload.result.answers as JsonObject));
  const doubted = (step: Decision): string[] => doubts(step, answers, attribution).map(({ question }) => question);
  const now = doubted(after);
  if (!isProposal && !attribution.reviewed)
    return now.length > 0 ? { was: 'no review', now: `review of ${now.join(', ')}` } : undefined;
  const was = now.length > 0 ? [] : doubted(before);
  return was.length > 0 ? { was: `review of ${was.join(', ')}`, now: 'no review' } : undefined;
}

export const decision: WaitingBehaviour<Decision> = {
  awaits: 'decision',

  pause(step, visit, { history, viewer }) {
    const { phase } = visit.run;
    const { name, questions } = step;
    const state = inputsFor(step, visit.run);
    if (phase.kind === 'review') {
      const { answers, attribution, review } = phase.proposal;
      return {
        paused: 'review',
        step: name,
        state,
        questions,
        model: attribution.model,
        proposed_answers: answers,
        review,
      };
    }
    const thresholds = Object.fromEntries(
      Object.entries(questions).map(([key, question]) => [key, getThreshold(step, key, question)]),
    );
    return {
      paused: 'decision',
      step: name,
      state,
      questions,
      thresholds,
      ...(step.history && { history }),
      ...pauseControls(visit, viewer),
    };
  },
  showsHistory: ({ history }) => history,

  complete(step, { answer, attribution }, { procedure, run }, context) {
    checkJson(answer, 'The answer', 'invalid_input');
    return run.phase.kind === 'review'
      ? settle(step, run.phase.proposal, answer, attribution)
      : decide(step, answer, attribution, isDrawn(procedure, run, context));
  },

  produced: (result) => result.answers as JsonObject,
  next: followingStep,

  answerBehind: ({ result, attribution }, { phase }) => ({
    answer: result.answers,
    attribution: phase.kind === 'review' ? undefined : attribution,
  }),
  accepts: (step, result) => !findMismatch(result.answers as Json, shapeOfQuestions(step.questions), 'The result'),

  replay: {
    meaning: ({ questions, history }) => ({
      parts: {
        ...Object.fromEntries(
          Object.entries(questions).map(([name, question]) => [`question ${quote(name)}`, question]),
        ),
        'its use of the history': history,
      },
      paths: [],
    }),
    whyUnusable: (_was, now, _event, rerouted) =>
      now.history && rerouted ? 'the history that it reads has other routers in it' : undefined,
    treatment: changeOfReview,
  },
};
