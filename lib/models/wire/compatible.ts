import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import type { ReplyToken } from '../chat-types.ts';
import { httpFetch } from '../http-fetch.ts';
import { type Send, TOP_LOGPROBS } from './wire.ts';

interface Completion {
  choices: { logprobs?: { content?: ReplyToken[] | null } | null }[];
}

export const send: Send = async (call, { baseUrl, key, id, effort, cacheKey, logprobs }) => {
  const provider = createOpenAICompatible({
    name: 'endpoint',
    baseURL: baseUrl,
    apiKey: key,
    fetch: httpFetch,
    supportsStructuredOutputs: true,
    transformRequestBody: (body) => ({
      ...body,
      reasoning_effort: effort,
      prompt_cache_key: cacheKey,
      ...(logprobs && { logprobs, top_logprobs: TOP_LOGPROBS }),
    }),
  });
  const result = await provider.chatModel(id).doGenerate(call);
  return { ...result, tokens: (result.response?.body as Completion | undefined)?.choices[0]?.logprobs?.content };
};
