import type { ResolvedModel } from './model-name.ts';

export interface Attachment {
  name: string;
  /** Text goes to every provider as text. Images, PDFs and audio go to those that take them. */
  mediaType: string;
  bytes: Uint8Array;
}

export interface ChatMessage {
  role: 'system' | 'user' | 'assistant';
  text: string;
  /** On user messages only. */
  attachments?: Attachment[];
  /** Asks the provider to cache the prompt up to here. */
  cache?: boolean;
}

export interface ChatRequest {
  messages: ChatMessage[];
  temperature?: number;
  topP?: number;
  /** Sent, if any message is cached, to providers that group their cache by a key. */
  cacheKey?: string;
  /** Holds the reply to this JSON Schema. */
  json?: Record<string, unknown>;
  /** `json` leaves some object or list open. A provider that takes no such schema is asked for any JSON object. */
  open?: boolean;
  /** Asks for `tokens`, which only some providers and models give. */
  logprobs?: boolean;
  signal?: AbortSignal;
}

export interface TokenChance {
  token: string;
  logprob: number;
}

export interface ReplyToken extends TokenChance {
  /** The likeliest tokens at this place. */
  top_logprobs?: TokenChance[] | null;
}

export interface Usage {
  /** Cached tokens included. */
  inputTokens?: number;
  /** Reasoning tokens included. */
  outputTokens?: number;
  cachedTokens?: number;
  cacheCreationTokens?: number;
  reasoningTokens?: number;
  /** The provider's own usage object, where the AI SDK passes it on. */
  raw?: Record<string, unknown>;
}

export interface ChatReply {
  text: string;
  reasoning?: string;
  /** As the provider names it in its reply, else as it was asked for. */
  model: string;
  /** `length` means that the text was cut off. */
  finishReason: 'stop' | 'length' | 'content-filter' | 'tool-calls' | 'error' | 'other';
  usage: Usage;
  tokens?: ReplyToken[];
  /** Settings that the provider or the model did not take. */
  warnings: string[];
}

export interface ChatModel extends ResolvedModel {
  /** Rejects with a ModelError, or with the signal's reason. */
  generate(request: ChatRequest): Promise<ChatReply>;
}
