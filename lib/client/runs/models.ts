import type { PauseOf } from '../../engine/outcome-schema.ts';
import { quote, quoteAll } from '../../format/wording.ts';
import type { Env } from '../../host/paths.ts';
import type { ChatModel } from '../../models/chat-types.ts';
import type { DecisionModel, ModelAnswer } from '../../models/decisions/decision-model.ts';
import { ModelError } from '../../models/model-error.ts';
import { resolveModel } from '../../models/model-name.ts';
import type { Declined, TaskAgent } from '../../models/task-agent.ts';
import type { ProcedureInfo } from '../../protocol/catalog/catalog.ts';
import { AipError } from '../errors.ts';
import type { Settings } from '../settings.ts';

/** A chat model, and the client tasks that it may perform, by their steps' names. */
export interface AgentOptions {
  model: string;
  steps: readonly string[];
}

/** The variable that holds a chat model's key, if it needs one. Refuses a name that no provider could take. */
export function findKeyVariable(model: string): string | undefined {
  try {
    return resolveModel(model).provider.keyVariable;
  } catch (error) {
    throw new AipError('invalid_config', (error as Error).message);
  }
}

/** A misspelt name would otherwise leave every run paused, and not say why. */
export function checkAgent({ model, steps }: AgentOptions, procedure?: ProcedureInfo): void {
  findKeyVariable(model);
  if (!procedure) return;
  const tasks = Object.keys(procedure.steps).filter((step) => procedure.steps[step] === 'client_task');
  const unknown = steps.find((step) => !tasks.includes(step));
  if (unknown === undefined) return;
  const has = tasks.length > 0 ? `Its tasks are ${quoteAll(tasks)}.` : 'It has none.';
  throw new AipError('invalid_request', `${procedure.name} has no client task ${quote(unknown)}. ${has}`);
}

/** What the driver asks of models. */
export interface Models {
  /** Whether there is a model for decisions. */
  readonly decides: boolean;
  /** The variables that hold these models' keys, which scripts must not inherit. */
  keyVariables(agent: AgentOptions | undefined): string[];
  decide(pause: PauseOf<'decision'>, signal?: AbortSignal): Promise<ModelAnswer>;
  /** `read` gives the text of one of the task's references. */
  perform(
    model: string,
    pause: PauseOf<'client_task'>,
    read: (uri: string) => Promise<string>,
    signal?: AbortSignal,
  ): Promise<ModelAnswer | Declined>;
}

/** The models that a client's settings name. The code for each is loaded when a run first needs it. */
export class ConfiguredModels implements Models {
  readonly #settings: Settings;
  readonly #env: Env;
  readonly #agents = new Map<string, Promise<TaskAgent>>();
  #decider: DecisionModel | Promise<DecisionModel> | undefined;

  constructor(settings: Settings, env: Env, decider?: DecisionModel) {
    this.#settings = settings;
    this.#env = env;
    this.#decider = decider;
  }

  get decides(): boolean {
    return Boolean(this.#decider || this.#settings.decisionLlm || this.#settings.decisionModelKey);
  }

  keyVariables(agent: AgentOptions | undefined): string[] {
    return [this.#settings.decisionLlm, agent?.model].flatMap((model) => (model && findKeyVariable(model)) || []);
  }

  decide({ step, state, questions, history }: PauseOf<'decision'>, signal?: AbortSignal): Promise<ModelAnswer> {
    return withStepContext(step, signal, async () => {
      this.#decider ??= this.#loadDecider();
      return (await this.#decider).decide({ state, questions, history, signal });
    });
  }

  perform(
    model: string,
    { step, task, state, references, answer_with: outputs }: PauseOf<'client_task'>,
    read: (uri: string) => Promise<string>,
    signal?: AbortSignal,
  ): Promise<ModelAnswer | Declined> {
    return withStepContext(step, signal, async () => {
      const agent = this.#agents.get(model) ?? this.#loadAgent(model);
      this.#agents.set(model, agent);
      return (await agent).perform({ task, state, outputs, references, read, signal });
    });
  }

  async #chat(model: string): Promise<ChatModel> {
    return (await import('../../models/chat.ts')).chatModel(model, { env: this.#env });
  }

  async #loadAgent(model: string): Promise<TaskAgent> {
    return new (await import('../../models/task-agent.ts')).TaskAgent(await this.#chat(model));
  }

  async #loadDecider(): Promise<DecisionModel> {
    const { decisionLlm, decisionModelKey = '' } = this.#settings;
    if (decisionLlm) return (await import('../../models/decisions/llm.ts')).llmModel(await this.#chat(decisionLlm));
    return (await import('../../models/decisions/typesafe.ts')).typesafeModel(decisionModelKey, this.#env);
  }
}

/** A model's failure adds nothing to the run, which stays at its pause. */
async function withStepContext<Result>(
  step: string,
  signal: AbortSignal | undefined,
  ask: () => Promise<Result>,
): Promise<Result> {
  try {
    return await ask();
  } catch (error) {
    const waits = `Step ${quote(step)} still waits: resume the run to ask again, or answer it yourself.`;
    if (signal?.aborted) throw new AipError('interrupted', `The model's call was interrupted. ${waits}`);
    if (!(error instanceof ModelError)) throw error;
    const { message, status } = error;
    throw new AipError('model_failed', `${message.replace(/[.\s]*$/, '.')} ${waits}`, status ? { status } : {});
  }
}
