import type { LanguageModelV4CallOptions, LanguageModelV4GenerateResult } from '@ai-sdk/provider';
import type { ReplyToken } from '../chat-types.ts';
import type { Endpoint } from '../endpoint.ts';
import type { Effort, ResolvedModel } from '../model-name.ts';

export interface CallExtras {
  cacheKey?: string;
  logprobs: boolean;
  open: boolean;
}

export type WireResult = LanguageModelV4GenerateResult & { tokens?: ReplyToken[] | null };

/** One attempt, through one of the AI SDK's providers. */
export type Send = (call: LanguageModelV4CallOptions, extras: CallExtras) => PromiseLike<WireResult>;
export type Connect = (target: ResolvedModel & Endpoint & { fetch: typeof fetch }) => Send;

/** The most that every provider with log-probabilities allows. */
export const TOP_LOGPROBS = 5;

/** For models that take an effort as a number of tokens. */
export const THINKING_BUDGET: Record<Effort, number> = {
  none: 0,
  minimal: 1024,
  low: 1024,
  medium: 8000,
  high: 24_000,
  xhigh: 24_000,
  max: 24_000,
};

/** Some providers' own clients take the address without its last part, and others with it. */
export const withSuffix = (baseUrl: string, part: string): string =>
  baseUrl.endsWith(part) ? baseUrl : baseUrl + part;
