import { isDeepStrictEqual } from 'node:util';
import type { Command } from '../../engine/commands.ts';
import { advance, start } from '../../engine/engine.ts';
import type { Entry } from '../../engine/log/events.ts';
import type { Context, Transition } from '../../engine/log/recorder.ts';
import { replyFor } from '../../engine/outcome.ts';
import type { PauseOf, Reply } from '../../engine/outcome-schema.ts';
import { Refusal } from '../../engine/refusal.ts';
import type { ScriptReport } from '../../engine/script-report.ts';
import type { Procedure } from '../../format/procedure.ts';
import { getBranchKey } from '../../format/steps.ts';
import { type Json, type JsonObject, own } from '../../format/values.ts';
import { didYouMean, quote } from '../../format/wording.ts';
import { engineContext } from '../../host/context.ts';
import { newId } from '../../host/crypto.ts';
import { type Case, SUPPLIES, type Supply } from './read-cases.ts';

export interface Stage {
  procedure: Procedure;
  revision: string;
  defaultTimeout: number | null;
  runScript(pause: Reply & PauseOf<'execute'>): Promise<ScriptReport>;
}

const STDERR_SHOWN = 2_000;
const LONGEST_SHOWN = 300;

const context = (name = 'test'): Context => engineContext({ id: name, name, kind: 'user' });
const shown = (value: Json | undefined): string => JSON.stringify(value)?.slice(0, LONGEST_SHOWN) ?? 'missing';
const unanswered = (message: string): Refusal => new Refusal('invalid_input', message);

/** Takes one case through the engine, in memory. No model is asked: the case says what it would have answered. */
class Play {
  readonly log: Entry[] = [];
  readonly #stage: Stage;
  readonly #case: Case;
  readonly #used = new Map<string, number>();

  constructor(stage: Stage, testCase: Case) {
    this.#stage = stage;
    this.#case = testCase;
  }

  #take(part: Supply, step: string): JsonObject | undefined {
    const used = this.#used.get(`${part} ${step}`) ?? 0;
    this.#used.set(`${part} ${step}`, used + 1);
    return this.#case[part].get(step)?.[used];
  }

  #need(part: Supply, step: string): JsonObject {
    const given = this.#take(part, step);
    if (given) return given;
    const again = this.#case[part].has(step) ? ' once more, and the list under' : ', and';
    throw unanswered(`The run came to ${quote(step)}${again} "${part}" has nothing for it.`);
  }

  async #answer(reply: Extract<Reply, { paused: string }>): Promise<{ answer: Json; attribution?: object }> {
    const { step } = reply;
    if (reply.paused === 'execute') {
      const report = this.#case.scripts.has(step)
        ? { output: this.#need('scripts', step) }
        : this.#stage.runScript(reply);
      return { answer: (await report) as Json };
    }
    if (reply.paused === 'review') {
      const doubt = reply.review.find((item) => !item.spot_check);
      const answer = doubt ? this.#take('reviews', step) : {};
      if (answer) return { answer };
      throw unanswered(
        `${quote(step)} went to review (${doubt?.question}: ${doubt?.reason}), and "reviews" has nothing for it.`,
      );
    }
    const answer = this.#need('answers', step);
    const given = reply.paused === 'decision' && this.#take('confidence', step);
    if (!given) return { answer };
    const questions = Object.keys(reply.questions);
    const stray = Object.keys(given).find((question) => !questions.includes(question));
    if (stray !== undefined)
      throw unanswered(
        `"confidence" names ${quote(stray)}, which ${quote(step)} does not ask.${didYouMean(stray, questions)}`,
      );
    const sure = Object.fromEntries(questions.map((question) => [question, 1]));
    return { answer, attribution: { resolver: 'llm', model: 'test', confidence: { ...sure, ...given } } };
  }

  async toEnd(): Promise<Reply> {
    const { procedure, revision, defaultTimeout } = this.#stage;
    const identity = { id: newId(), name: procedure.meta.name, revision };
    let transition: Transition = start(procedure, identity, { input: this.#case.input }, context());
    for (;;) {
      const { run, entries } = transition;
      this.log.push(...entries);
      const reply = replyFor(procedure, run, entries, { defaultTimeout });
      if (!('paused' in reply)) return reply;
      const command: Command =
        reply.paused === 'waiting'
          ? { type: 'claim' }
          : { type: 'answer', version: run.version, ...(await this.#answer(reply)) };
      transition = advance(procedure, run, command, context('approval' in reply ? 'approver' : 'test'));
    }
  }

  /** What a case supplies, it also expects to be asked for. */
  unused(): string[] {
    return (Object.keys(SUPPLIES) as Supply[]).flatMap((part) =>
      [...this.#case[part]]
        .filter(([step, visits]) => visits.length > (this.#used.get(`${part} ${step}`) ?? 0))
        .map(([step]) => `The run never asked for all that "${part}" has for ${quote(step)}.`),
    );
  }
}

/** A path that names no router is compared without the routers. */
function pathFault(procedure: Procedure, log: readonly Entry[], expected?: readonly string[]): string[] {
  if (!expected) return [];
  const isRouter = (step: string): boolean => getBranchKey(procedure.step(step)) !== undefined;
  const withRouters = expected.some(isRouter);
  const path = log
    .filter(({ type, step }) => (type === 'step' || type === 'failure') && (withRouters || !isRouter(step)))
    .map(({ step }) => step);
  return isDeepStrictEqual(path, expected)
    ? []
    : [`The path was ${path.join(' → ')}, and not ${expected.join(' → ')}.`];
}

const describeFailure = ({ step, error, message, stderr = '' }: Extract<Reply, { error: string }>): string =>
  `${quote(step)} failed with ${error}: ${message}\n${stderr.slice(-STDERR_SHOWN)}`.trimEnd();

function endingFaults(reply: Reply, { result = {}, error }: Case['expect']): string[] {
  if ('done' in reply && error !== undefined) return [`The run finished, and did not fail with ${error}.`];
  const state = 'done' in reply ? reply.state : {};
  return Object.entries(result)
    .filter(([key, value]) => !isDeepStrictEqual(own(state, key), value))
    .map(([key, value]) => `The result's ${quote(key)} is ${shown(own(state, key))}, and not ${shown(value)}.`);
}

/** The log of the case's run, and each way in which it was not as expected. */
export async function playCase(stage: Stage, testCase: Case): Promise<{ log: Entry[]; faults: string[] }> {
  const play = new Play(stage, testCase);
  const { log } = play;
  try {
    const reply = await play.toEnd();
    const { error, path } = testCase.expect;
    if ('error' in reply && reply.error !== error) return { log, faults: [describeFailure(reply)] };
    const faults = [...pathFault(stage.procedure, log, path), ...endingFaults(reply, testCase.expect)];
    return { log, faults: faults.length > 0 ? faults : play.unused() };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { log, faults: [error.message] };
  }
}
