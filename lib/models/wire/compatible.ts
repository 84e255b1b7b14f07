import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import type { ReplyToken } from '../chat-types.ts';
import { type Connect, TOP_LOGPROBS } from './wire.ts';

interface Completion {
  choices: { logprobs?: { content?: ReplyToken[] | null } | null }[];
}

export const connect: Connect = ({ baseUrl, key, fetch, id, effort }) => {
  const settings = { name: 'endpoint', baseURL: baseUrl, apiKey: key, fetch };
  const model = createOpenAICompatible({ ...settings, supportsStructuredOutputs: true }).chatModel(id);
  return async (call, { cacheKey, logprobs, open }) => {
    // Options that the package does not know go into the request as they are.
    const endpoint = {
      strictJsonSchema: !open,
      reasoning_effort: effort,
      prompt_cache_key: cacheKey,
      ...(logprobs && { logprobs, top_logprobs: TOP_LOGPROBS }),
    };
    const result = await model.doGenerate({ ...call, providerOptions: { endpoint } });
    return { ...result, tokens: (result.response?.body as Completion | undefined)?.choices[0]?.logprobs?.content };
  };
};
