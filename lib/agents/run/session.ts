import { setMaxListeners } from 'node:events';
import type { ChatModel } from '../../models/chat-types.ts';
import { fail } from '../errors.ts';
import { type Config, loadConfig, type Options, resolvedModel } from '../options.ts';
import type { Table } from '../values.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { RunEvent } from './progress.ts';

export interface SessionSettings {
  workspace: Workspace;
  /** Interrupts every stage and request. The run rejects with its reason. */
  signal: AbortSignal;
  tell(event: RunEvent): void;
  /** `req` stops short of the model, and `res` short of Output. */
  dry?: 'req' | 'res';
  /** More for every stage's `CTX`. */
  ctx?: Table;
}

/** What an agent shares with its reruns and with the agents that it runs. */
export class Session {
  readonly settings: SessionSettings;
  readonly config: Config;
  runsStarted = 0;
  readonly #models = new Map<string, Promise<ChatModel>>();
  readonly #warned = new Set<string>();

  constructor(settings: SessionSettings) {
    this.settings = settings;
    this.config = loadConfig(settings.workspace);
    setMaxListeners(0, settings.signal);
  }

  model(options: Options): Promise<ChatModel> {
    const name = resolvedModel(options) || fail('There is no model. Set `model` in # Options or .aipack/config.toml.');
    const model =
      this.#models.get(name) ??
      import('../../models/chat.ts').then(({ chatModel }) =>
        chatModel(name, { env: this.config.modelEnv, aliases: {} }),
      );
    this.#models.set(name, model);
    return model;
  }

  /** A thousand inputs would otherwise give the same warning a thousand times. */
  warnOnce(text: string): void {
    if (!this.#warned.has(text)) this.settings.tell({ type: 'notice', text });
    this.#warned.add(text);
  }
}
