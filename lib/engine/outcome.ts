import type { Procedure, WorkingStep } from '../format/procedure.ts';
import type { Requires, StepOf } from '../format/schema.ts';
import { getThreshold } from '../format/steps.ts';
import type { JsonObject } from '../format/values.ts';
import { quote } from '../format/wording.ts';
import { approvalFor, type Viewer } from './approvals.ts';
import type { Entry, HistoryEntry } from './log/events.ts';
import { summarizeSteps } from './log/history.ts';
import { fieldTypes, nodeFor } from './nodes.ts';
import type { Outcome, PauseOf, Reply, ScriptNeeds } from './outcome-schema.ts';
import { getLease, inputsFor, LEASE_SECONDS, type Run } from './run.ts';

export interface ViewOptions {
  /** Seconds, for a script whose step sets none; null is no limit. */
  defaultTimeout: number | null;
  /** To be given where `needsHistory` says so. */
  history?: HistoryEntry[];
  viewer?: Viewer;
}

export function needsHistory(procedure: Procedure, run: Run): boolean {
  const step = procedure.step(run.step);
  return run.phase.kind === 'open' && step.kind === 'decision' && step.history;
}

/** The reply to a call that added `entries`; with none, to a caller who only asks where the run stands. */
export function replyFor(procedure: Procedure, run: Run, entries: readonly Entry[], options: ViewOptions): Reply {
  const leased = entries.at(-1)?.type === 'claim';
  const { id: run_id, name, revision, version, head } = run;
  return Object.assign(outcomeOf(procedure, run, leased, options), {
    run_id,
    name,
    revision,
    version,
    head,
    steps: summarizeSteps(entries),
  });
}

/** `withScript` shows a script step as its runner sees it. */
export function outcomeOf(procedure: Procedure, run: Run, withScript: boolean, options: ViewOptions): Outcome {
  const { phase } = run;
  if (phase.kind === 'done') return { done: true, state: inputsFor(procedure.end, run) };
  if (phase.kind === 'failed') return { ...phase.failure, step: run.step };
  if (phase.kind === 'cancelled') {
    const message = `${phase.by.name} cancelled the run${phase.reason ? `: ${phase.reason}` : '.'}`;
    return { error: 'cancelled', step: run.step, message, resumable: false };
  }

  const step = procedure.step(run.step) as WorkingStep;
  const state = inputsFor(step, run);
  if (step.kind === 'client_task')
    return Object.assign(taskPause(procedure, step, state), controlsOf(procedure, run, options));
  if (step.kind === 'execution') {
    return withScript ? executePause(procedure, run, step, state, options) : waitingPause(procedure, run, step, state);
  }
  const { name, questions } = step;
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
    ...(step.history && { history: options.history }),
    ...controlsOf(procedure, run, options),
  };
}

function controlsOf(
  { approvals, forWorkers }: Procedure,
  run: Run,
  { viewer }: ViewOptions,
): Pick<PauseOf<'decision'>, 'approval' | 'executor'> | undefined {
  if (approvals.has(run.step)) return { approval: approvalFor(viewer, run) };
  return forWorkers && run.delegated ? { executor: 'worker' } : undefined;
}

export const referencesOf = (procedure: Procedure, step: StepOf<'client_task'>): PauseOf<'client_task'>['references'] =>
  step.references.map(({ path, description }) => ({ uri: `${procedure.meta.name}/${path}`, description }));

function taskPause(procedure: Procedure, step: StepOf<'client_task'>, state: JsonObject): PauseOf<'client_task'> {
  const { text, warnings } = procedure.renderTask(step, state);
  return {
    paused: 'client_task',
    step: step.name,
    state,
    task: text,
    references: referencesOf(procedure, step),
    answer_with: fieldTypes(step.outputs),
    ...(warnings.length > 0 && { warnings }),
  };
}

export const scriptNeeds = (requires: Requires | null | undefined): ScriptNeeds | null =>
  requires
    ? {
        interpreter: requires.interpreter.name,
        version: requires.interpreter.version ?? null,
        packages: requires.packages,
        tools: requires.tools,
      }
    : null;

function executePause(
  procedure: Procedure,
  run: Run,
  step: StepOf<'execution'>,
  state: JsonObject,
  { defaultTimeout }: ViewOptions,
): PauseOf<'execute'> {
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

function waitingPause(
  procedure: Procedure,
  run: Run,
  step: StepOf<'execution'>,
  state: JsonObject,
): PauseOf<'waiting'> {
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
    state,
    script: step.script,
    delegated: run.delegated,
    claimed_by: holder,
    message,
  };
}
