import { setMaxListeners } from 'node:events';
import path from 'node:path';
import { v7 } from 'uuid';
import { quote } from '../../format/wording.ts';
import { type Agent, faultIn, findAgent, loadAgent } from '../agent.ts';
import { AgentError, fail, Halt } from '../errors.ts';
import type { SubAgentCall } from '../library/define.ts';
import { runStage } from '../lua/stage.ts';
import { mergeOptions, type Options, optionsSchema, resolvedModel } from '../options.ts';
import type { LuaStage } from '../syntax/agent-file.ts';
import { checked, isTable, type Table, toText } from '../values.ts';
import { ask } from './ask.ts';
import { agentContext } from './context.ts';
import { type Flow, flowOf } from './flow.ts';
import type { RunProgress, TaskProgress } from './progress.ts';
import { attachmentMessage } from './prompt.ts';
import type { Session } from './session.ts';

export interface RunRequest {
  inputs?: readonly unknown[];
  /** Over the agent's own. */
  options?: Options;
  redoCount?: number;
  parent?: Run;
}

export interface RunResult {
  /** In the order of the inputs. Absent if Before All ended the run. */
  outputs?: unknown[];
  after_all?: unknown;
  redo_requested: boolean;
}

type Task = TaskProgress & { id: string; input: string };

const DEEPEST_SUB_AGENT = 32;

function labelOf(input: unknown, index: number): string {
  const named = isTable(input) ? [input.path, input.name, input.label, input._label] : [input];
  return named.find((label) => typeof label === 'string') ?? `#${index + 1}`;
}

/** One pass of an agent: Before All; for each input Data, the model and Output; After All. */
export class Run {
  readonly id = v7();
  readonly progress: RunProgress;
  options: Options;
  readonly #session: Session;
  readonly #agent: Agent;
  readonly #ctx: Table;
  /** Aborted by the first input that fails. Stages that have begun finish, and nothing more begins. */
  readonly #stopping = new AbortController();
  #inputs: readonly unknown[] | undefined;
  #beforeAll: unknown;
  #wasCutByDry = false;

  constructor(session: Session, agent: Agent, { inputs, options, redoCount = 0, parent }: RunRequest) {
    this.#session = session;
    this.#agent = agent;
    this.#inputs = inputs;
    this.options = mergeOptions(session.config.options, agent.options, options);
    this.#ctx = {
      ...agentContext(agent, session.settings.workspace),
      ...session.settings.ctx,
      RUN_UID: this.id,
      RUN_NUM: ++session.runsStarted,
      PARENT_RUN_UID: parent?.id,
      RUN_FLOW_REDO_COUNT: redoCount,
    };
    const depth = parent ? parent.progress.depth + 1 : 0;
    const counts = { total: 0, done: 0, skipped: 0, failed: 0, tokens: { input: 0, output: 0 } };
    this.progress = { label: agent.name, pins: new Map(), depth, stage: '', active: new Set(), ...counts };
    setMaxListeners(0, this.#stopping.signal);
  }

  async perform(): Promise<RunResult> {
    const { tell, signal } = this.#session.settings;
    const stop = (): void => this.#stopping.abort(signal.reason);
    signal.throwIfAborted();
    signal.addEventListener('abort', stop);
    tell({ type: 'run-start', run: this.progress });
    try {
      return await this.#stages();
    } finally {
      signal.removeEventListener('abort', stop);
      tell({ type: 'run-end', run: this.progress });
    }
  }

  async #stages(): Promise<RunResult> {
    const before = await this.#lua('Before All', { inputs: this.#inputs }, this.options);
    if (before.kind === 'Skip') this.#tellSkipped(this.progress.label, before.reason);
    if (before.kind === 'Skip' || before.kind === 'Redo') return { redo_requested: before.kind === 'Redo' };
    if (before.kind === 'BeforeAllResponse') {
      this.#inputs = before.inputs ?? this.#inputs;
      this.#beforeAll = before.before_all;
      this.options = mergeOptions(this.options, before.options);
    } else this.#beforeAll = before.value;

    const inputs = this.#inputs?.length ? this.#inputs : [null];
    const outputs = await this.#eachInput(inputs);
    const after = await this.#lua('After All', { inputs, outputs, before_all: this.#beforeAll }, this.options);
    return { outputs, after_all: after.kind ? undefined : after.value, redo_requested: after.kind === 'Redo' };
  }

  async #eachInput(inputs: readonly unknown[]): Promise<unknown[]> {
    const { signal } = this.#stopping;
    Object.assign(this.progress, { stage: '', total: inputs.length });
    const outputs = new Array<unknown>(inputs.length);
    const queue = inputs.entries();
    const work = async (): Promise<void> => {
      for (const [index, input] of queue) {
        if (signal.aborted) return;
        outputs[index] = await this.#oneInput(input, index).catch((error) => this.#stopping.abort(error));
      }
    };
    await Promise.all(Array.from({ length: Math.min(this.options.input_concurrency ?? 1, inputs.length) }, work));
    signal.throwIfAborted();
    return outputs;
  }

  async #oneInput(input: unknown, index: number): Promise<unknown> {
    const { progress } = this;
    const { tell } = this.#session.settings;
    const label = labelOf(input, index);
    const named = label === `#${index + 1}` ? label : quote(label);
    const task: Task = { id: v7(), input: named, number: index + 1, label, stage: '', pins: new Map() };
    progress.active.add(task);
    let output: unknown;
    try {
      output = await this.#answer(input, task);
      progress.done++;
    } catch (error) {
      if (!(error instanceof AgentError) || this.#stopping.signal.aborted) throw error;
      progress.failed++;
      if (!this.options.allow_run_on_task_fail) throw error;
      tell({ type: 'notice', text: error.message });
      output = { error: error.message };
    } finally {
      progress.active.delete(task);
      tell({ type: 'task-end', run: progress, task, output });
    }
    return output ?? null;
  }

  async #answer(given: unknown, task: Task): Promise<unknown> {
    const { workspace, dry, tell } = this.#session.settings;
    const before_all = this.#beforeAll;
    const flow = await this.#lua('Data', { input: given, before_all }, this.options, task);
    if (flow.kind === 'Skip') return this.#skip(task, flow.reason);
    const response = flow.kind === 'DataResponse' ? flow : undefined;
    const values = { input: response?.input ?? given, data: response ? response.data : flow.value, before_all };
    const options = response ? mergeOptions(this.options, response.options) : this.options;

    const messages = await this.#within('Prompt', task, async () => [
      ...(await Promise.all((response?.attachments ?? []).map((each) => attachmentMessage(each, workspace)))),
      ...this.#agent.prompt(values),
    ]);
    const asks = messages.length > 0;
    if (asks) tell({ type: 'prompt', task, model: resolvedModel(options), messages });
    const ai_response =
      asks && dry !== 'req'
        ? await this.#within('Model', task, () => ask(this.#session, options, messages, this.#stopping.signal))
        : undefined;
    if (ai_response) {
      this.progress.tokens.input += ai_response.usage.prompt_tokens ?? 0;
      this.progress.tokens.output += ai_response.usage.completion_tokens ?? 0;
      tell({ type: 'reply', task, content: ai_response.content ?? '', info: ai_response.info });
    }

    const hasOutput = this.#agent.code.Output !== undefined;
    if (dry && (hasOutput || asks)) this.#wasCutByDry = true;
    if (dry) return null;
    if (!hasOutput) return ai_response?.content;
    const output = await this.#lua('Output', { ...values, ai_response }, options, task);
    if (output.kind === 'Skip') this.#skip(task, output.reason);
    return output.value;
  }

  #skip(task: Task, reason: unknown): null {
    this.progress.skipped++;
    this.#tellSkipped(task.label, reason);
    return null;
  }

  #tellSkipped(label: string, reason: unknown): void {
    this.#session.settings.tell({ type: 'notice', text: `Skipped ${label}${reason ? `: ${toText(reason)}` : ''}` });
  }

  /** Whatever fails in a stage is told with the file, the line, the stage and the input. */
  async #within<Result>(stage: string, task: Task | undefined, act: () => Promise<Result>): Promise<Result> {
    const { signal } = this.#stopping;
    signal.throwIfAborted();
    (task ?? this.progress).stage = stage;
    try {
      return await act();
    } catch (error) {
      if (error instanceof Halt || error === signal.reason) throw error;
      throw faultIn(this.#agent.shown, error, task ? `${stage}, input ${task.input}` : stage);
    }
  }

  async #lua(stage: LuaStage, variables: Table, options: Options, task?: Task): Promise<Flow> {
    const { code, shown, file, pack } = this.#agent;
    const source = code[stage];
    if (source === undefined) return { value: undefined };
    const { workspace, signal, tell, dry } = this.#session.settings;
    return this.#within(stage, task, async () => {
      const returned = await runStage(
        {
          code: source,
          file: shown,
          ctx: { ...this.#ctx, STAGE: stage.replace(' ', ''), TASK_UID: task?.id, TASK_NUM: task?.number },
          variables: { ...variables, options: { ...options, resolved_model: resolvedModel(options) } },
          moduleRoots: [...new Set([path.dirname(file), pack?.dir ?? path.dirname(file)])],
        },
        { workspace, signal, tell, isDry: Boolean(dry), run: this.progress, task, runAgent: this.#runSubAgent },
      );
      return flowOf(returned, stage);
    });
  }

  readonly #runSubAgent = async (name: string, { inputs, options, from }: SubAgentCall): Promise<Table> => {
    const { workspace } = this.#session.settings;
    if (this.progress.depth >= DEEPEST_SUB_AGENT)
      fail(`agents run one another past the limit of ${DEEPEST_SUB_AGENT} deep`);
    const agent = await loadAgent(findAgent(name, workspace, from ?? path.dirname(this.#agent.file)), workspace);
    const run = new Run(this.#session, agent, {
      inputs,
      options: checked(optionsSchema, options, 'options'),
      parent: this,
    });
    const result = await run.perform();
    if (run.#wasCutByDry) throw new Halt(`The dry run ends after ${name}, whose output the rest would need.`);
    return { ...result };
  };
}
