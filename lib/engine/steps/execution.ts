import type { Requires, StepOf } from '../../format/schema.ts';
import type { JsonObject } from '../../format/values.ts';
import { quote } from '../../format/wording.ts';
import { nodeFor } from '../nodes.ts';
import type { ViewOptions } from '../outcome.ts';
import type { PauseOf, ScriptNeeds } from '../outcome-schema.ts';
import { Refusal } from '../refusal.ts';
import { declaredMeaning } from '../replay/meaning.ts';
import { scriptReach } from '../replay/script-reach.ts';
import { getLease, inputsFor, LEASE_SECONDS, type Run } from '../run.ts';
import { recordScript } from '../script-report.ts';
import { findMismatch, shapeOfFields } from '../values/fit.ts';
import { followingStep, invalidField, type Visit, type WaitingBehaviour } from './behaviour.ts';

type Script = StepOf<'execution'>;

export const scriptNeeds = (requires: Requires | null | undefined): ScriptNeeds | null =>
  requires
    ? {
        interpreter: requires.interpreter.name,
        version: requires.interpreter.version ?? null,
        packages: requires.packages,
        tools: requires.tools,
      }
    : null;

export const leaseHeld = (run: Run): Refusal =>
  new Refusal('lease_held', `${getLease(run)?.holder.name} is running the script of step ${quote(run.step)}.`, {
    location: run.step,
  });

function executePause(step: Script, { procedure, run }: Visit, { defaultTimeout }: ViewOptions): PauseOf<'execute'> {
  const state = inputsFor(step, run);
  const assets = step.assets.length > 0 && { assets: procedure.readAssets(step) };
  return {
    paused: 'execute',
    step: step.name,
    script: step.script,
    command: step.command ?? null,
    stdin: { state, currentState: state, ...assets, expects: nodeFor(procedure, step.inputs_to) },
    outputs: step.outputs.map(({ name, type }) => ({ name, type })),
    timeout: step.timeout ?? defaultTimeout,
    requires: scriptNeeds(procedure.definition.requires),
    step_key: `${run.id}-${run.arrivedAt}`,
    lease_seconds: LEASE_SECONDS,
  };
}

function waitingPause(step: Script, { procedure, run }: Visit): PauseOf<'waiting'> {
  const holder = getLease(run)?.holder ?? null;
  const subject = `The script of step ${quote(step.name)}`;
  const message = holder
    ? `${subject} is being run by another client of ${holder.name}.`
    : run.delegated
      ? `${subject} waits for a worker: \`aip worker${procedure.forWorkers ? ' --all' : ''}\` starts one.`
      : `${subject} waits for ${run.starter.name}, who started the run, to resume it.`;
  return {
    paused: 'waiting',
    step: step.name,
    state: inputsFor(step, run),
    script: step.script,
    delegated: run.delegated,
    claimed_by: holder,
    message,
  };
}

export const execution: WaitingBehaviour<Script> = {
  awaits: 'claim',
  pause: (step, visit, options, withLease) =>
    withLease ? executePause(step, visit, options) : waitingPause(step, visit),

  complete(step, { answer, attribution, version }, { run }, { actor }) {
    if (attribution !== undefined && attribution !== null)
      throw invalidField(step, 'attribution', 'is a script, and takes no attribution.');
    const lease = getLease(run);
    if (run.phase.kind === 'failed' && version !== lease?.version)
      throw invalidField(step, 'answer', 'has failed. A retry takes no answer, and cannot change the state.');
    if (!lease)
      throw new Refusal(
        'conflict',
        `Step ${quote(step.name)} is a script that nobody has claimed, so it takes no result.`,
      );
    if (lease.holder.id !== actor.id) throw leaseHeld(run);
    return recordScript(step, answer);
  },

  produced: (result) => result,
  next: followingStep,

  answerBehind: ({ result, seconds, host }, run) => ({
    answer: { output: result, seconds, host } as JsonObject,
    version: getLease(run)?.version ?? run.version,
  }),
  accepts: (step, result) => !findMismatch(result, shapeOfFields(step.outputs), 'The result'),

  replay: {
    meaning(step, edition) {
      const { procedure } = edition;
      const [{ parts, paths }, reach] = [declaredMeaning(step), scriptReach(edition, step)];
      return {
        parts: {
          ...parts,
          'its command': step.command ?? null,
          '"requires"': procedure.definition.requires,
          ...(reach.words.has('expects') && { 'the "expects" that it reads': nodeFor(procedure, step.inputs_to) }),
        },
        paths: [...paths, ...reach.paths],
      };
    },
    whyUnusable(was, now, { payload }) {
      if ((was.timeout ?? null) === (now.timeout ?? null)) return undefined;
      const timedOut = 'failure' in payload && payload.failure.error === 'timeout';
      const tooSlow = 'seconds' in payload && (payload.seconds ?? 0) > (now.timeout ?? Number.POSITIVE_INFINITY);
      return timedOut || tooSlow ? 'its timeout has changed' : undefined;
    },
  },
};
