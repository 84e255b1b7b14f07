import { createOpenAI } from '@ai-sdk/openai';
import type { LanguageModelV4 } from '@ai-sdk/provider';
import type { ReplyToken } from '../chat-types.ts';
import { type Connect, TOP_LOGPROBS } from './wire.ts';

const connectTo =
  (api: 'chat' | 'responses'): Connect =>
  ({ baseUrl, key, fetch, id, effort }) =>
  async (call, { cacheKey, logprobs }) => {
    const openai = {
      reasoningEffort: effort,
      promptCacheKey: cacheKey,
      logprobs: logprobs ? TOP_LOGPROBS : undefined,
      // The Responses API keeps every conversation unless told not to.
      store: api === 'responses' ? false : undefined,
    };
    const provider = createOpenAI({ baseURL: baseUrl, apiKey: key, fetch });
    const model: LanguageModelV4 = api === 'chat' ? provider.chat(id) : provider.responses(id);
    const result = await model.doGenerate({ ...call, providerOptions: { openai } });
    const tokens = result.providerMetadata?.openai?.logprobs as unknown as (ReplyToken | ReplyToken[])[] | undefined;
    return { ...result, tokens: tokens?.flat() };
  };

export const connectChat: Connect = connectTo('chat');
export const connectResponses: Connect = connectTo('responses');
