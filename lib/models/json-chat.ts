import type { AttributionInput } from '../engine/log/events.ts';
import { parseJson } from '../engine/values/json.ts';
import type { Json } from '../format/values.ts';
import type { ChatMessage, ChatModel, ChatReply, ChatRequest } from './chat-types.ts';
import { ModelError } from './model-error.ts';

export type JsonSchema = Record<string, unknown>;

/** In the strict form, which every provider with structured output takes. */
export const objectSchema = (properties: Record<string, JsonSchema>): JsonSchema => ({
  type: 'object',
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});

/** No provider says which of these a model takes, except by refusing the call. The first that is taken is kept. */
const CONSTRAINTS = [
  { json: true, logprobs: true, temperature: 0 },
  { json: true, logprobs: false, temperature: 0 },
  { json: false, logprobs: true, temperature: 0 },
  { json: false, logprobs: false, temperature: undefined },
];
const MOST_CORRECTIONS = 2;
const FENCED = /^\s*```\w*\s*\n(.*)```\s*$/s;

/** A chat model whose replies must be JSON, held to a schema where the provider can do that. */
export class JsonChat {
  readonly model: ChatModel;
  #constraints: typeof CONSTRAINTS;

  constructor(model: ChatModel, { logprobs }: { logprobs: boolean }) {
    this.model = model;
    this.#constraints = CONSTRAINTS.filter((each) => logprobs || !each.logprobs);
  }

  async generate(request: ChatRequest): Promise<ChatReply> {
    const [options, refusals] = [this.#constraints, [] as ModelError[]];
    for (const [at, { json, ...rest }] of options.entries()) {
      try {
        const reply = await this.model.generate({ ...request, ...rest, json: json ? request.json : undefined });
        this.#constraints = options.slice(at);
        return reply;
      } catch (error) {
        if (!(error instanceof ModelError && (error.status === 400 || error.status === 422))) throw error;
        refusals.push(error);
      }
    }
    throw refusals.at(-1);
  }
}

/** One piece of work: its messages, and the tokens that it has used. */
export class Conversation {
  readonly #chat: JsonChat;
  readonly #request: ChatRequest;
  readonly #replies: ChatReply[] = [];
  #corrections = 0;

  constructor(chat: JsonChat, request: ChatRequest) {
    this.#chat = chat;
    this.#request = request;
  }

  get lastReply(): ChatReply | undefined {
    return this.#replies.at(-1);
  }

  get attribution(): AttributionInput {
    const total = (key: 'inputTokens' | 'outputTokens'): number | undefined =>
      this.#replies.some(({ usage }) => usage[key] === undefined)
        ? undefined
        : this.#replies.reduce((sum, { usage }) => sum + (usage[key] ?? 0), 0);
    return {
      resolver: 'llm',
      // A local server may name a model by the whole path of its file.
      model: this.lastReply?.model.slice(-200),
      usage: { input_tokens: total('inputTokens'), output_tokens: total('outputTokens') },
    };
  }

  /** The model's next reply that is JSON. */
  async next(): Promise<Json> {
    for (;;) {
      const reply = await this.#chat.generate(this.#request);
      this.#replies.push(reply);
      if (reply.finishReason === 'length') throw this.#failure('It ran out of tokens.');
      this.#add('assistant', reply.text.trim() || '(nothing)');
      try {
        return parseJson(FENCED.exec(reply.text)?.[1] ?? reply.text, 'The reply', 'invalid_output');
      } catch (error) {
        this.correct((error as Error).message);
      }
    }
  }

  say(text: string): void {
    this.#add('user', text);
  }

  /** Tells the model what was wrong with its reply, or gives up on it. */
  correct(fault: string): void {
    if (this.#corrections++ >= MOST_CORRECTIONS) throw this.#failure(fault);
    this.say(`${fault} Send the whole reply again, as one JSON object and nothing else.`);
  }

  #add(role: ChatMessage['role'], text: string): void {
    this.#request.messages.push({ role, text });
  }

  #failure(fault: string): ModelError {
    return new ModelError(`The model ${this.#chat.model.name} gave no usable answer. ${fault}`);
  }
}
