import type { LanguageModelV4CallOptions, SharedV4Warning } from '@ai-sdk/provider';
import { maskerFor } from '../host/mask.ts';
import type { Env } from '../host/paths.ts';
import type { ChatModel, ChatReply, ChatRequest } from './chat-types.ts';
import { type Endpoint, resolveEndpoint } from './endpoint.ts';
import { describeFailure, type Failure } from './failure.ts';
import { modelFetch } from './fetch.ts';
import { ModelError } from './model-error.ts';
import { type Aliases, type ResolvedModel, resolveModel } from './model-name.ts';
import { toPrompt } from './prompt.ts';
import type { Protocol, Provider } from './providers.ts';
import { waitToRetry } from './retry.ts';
import { readTimeout } from './timeout.ts';
import type { Connect, Send, WireResult } from './wire/wire.ts';

export interface ChatOptions {
  env?: Env;
  /** In place of the default ones. */
  aliases?: Aliases;
  /** For each attempt. The default is AIP_MODEL_TIMEOUT, else 600. */
  timeoutSeconds?: number;
  /** After 408, 429, 5xx or a lost connection. The default is 3. */
  retries?: number;
}

const WIRES: Record<Protocol, () => Promise<Connect>> = {
  openai: async () => (await import('./wire/openai.ts')).connectChat,
  'openai-responses': async () => (await import('./wire/openai.ts')).connectResponses,
  anthropic: async () => (await import('./wire/anthropic.ts')).connect,
  gemini: async () => (await import('./wire/gemini.ts')).connect,
  cohere: async () => (await import('./wire/cohere.ts')).connect,
  ollama: async () => (await import('./wire/ollama.ts')).connect,
  compatible: async () => (await import('./wire/compatible.ts')).connect,
};

const THINKING = /^\s*<think>(.*?)<\/think>\s*/s;

function warningText(warning: SharedV4Warning): string {
  return 'message' in warning ? warning.message : (warning.details ?? `${warning.feature} is not supported`);
}

function toChatReply({ content, usage, ...result }: WireResult, model: ResolvedModel): ChatReply {
  const joined = (type: 'text' | 'reasoning'): string =>
    content.map((part) => (part.type === type ? part.text : '')).join('');
  const text = joined('text');
  const { unified, raw } = result.finishReason;
  if (unified === 'interrupted') throw new Error('its reply broke off before its end');
  if (content.length === 0 && unified !== 'stop' && unified !== 'length') {
    throw new Error(`its reply holds no answer${raw ? ` (${raw})` : ''}`);
  }
  // Open models write their reasoning ahead of the answer, and many hosts pass it on as it is.
  const [span = '', thought] = THINKING.exec(text) ?? [];
  return {
    text: text.slice(span.length),
    reasoning: joined('reasoning') || thought?.trim() || undefined,
    model: result.response?.modelId || model.id,
    finishReason: unified,
    usage: {
      inputTokens: usage.inputTokens.total,
      outputTokens: usage.outputTokens.total,
      cachedTokens: usage.inputTokens.cacheRead,
      cacheCreationTokens: usage.inputTokens.cacheWrite,
      reasoningTokens: usage.outputTokens.reasoning,
      raw: usage.raw,
    },
    tokens: result.tokens?.length ? result.tokens : undefined,
    warnings: result.warnings.map(warningText),
  };
}

function toCallOptions(request: ChatRequest, provider: Provider): LanguageModelV4CallOptions {
  const { messages, temperature, topP, json, open } = request;
  // llama.cpp holds a reply to nothing unless it has a schema.
  const takesSchema = !open || provider.protocol === 'compatible' || provider.protocol === 'ollama';
  const responseFormat = json && { type: 'json' as const, schema: takesSchema ? json : undefined };
  return { prompt: toPrompt(messages, provider), temperature, topP, responseFormat };
}

/** A chat model by name. Its key and its provider's code are looked for at the first call, and not before. */
export function chatModel(name: string, options: ChatOptions = {}): ChatModel {
  const { env = process.env, aliases, retries = 3, timeoutSeconds = readTimeout(env, 600) } = options;
  const model = resolveModel(name, aliases);
  let connection: Promise<[Endpoint, Send]> | undefined;

  async function generate(request: ChatRequest): Promise<ChatReply> {
    connection ??= Promise.all([resolveEndpoint(model.provider, env), WIRES[model.provider.protocol]()]).then(
      ([endpoint, connect]) => [endpoint, connect({ ...model, ...endpoint, fetch: modelFetch })],
    );
    const [endpoint, send] = await connection;
    const { signal, logprobs = false, open = false } = request;
    const cacheKey = request.messages.some(({ cache }) => cache) ? request.cacheKey : undefined;
    const call = toCallOptions(request, model.provider);

    for (let attempt = 0; ; attempt++) {
      signal?.throwIfAborted();
      const timeout = AbortSignal.timeout(Math.ceil(timeoutSeconds * 1000));
      const abortSignal = signal ? AbortSignal.any([signal, timeout]) : timeout;
      let failure: Failure;
      try {
        return toChatReply(await send({ ...call, abortSignal }, { cacheKey, logprobs, open }), model);
      } catch (error) {
        signal?.throwIfAborted();
        // A model that ran out of time may still be billed, so it is not asked again unprompted.
        const late = { message: `did not answer within ${timeoutSeconds} s`, retryable: false };
        failure = timeout.aborted ? late : describeFailure(error, endpoint);
      }
      if (attempt < retries && (await waitToRetry(failure, attempt, signal))) continue;
      const message = maskerFor(env, [endpoint.key]).mask(`The model ${model.name} ${failure.message}`);
      throw new ModelError(message, failure.status);
    }
  }
  return { ...model, generate };
}
