import { createOllama } from 'ollama-ai-provider-v2';
import type { ReplyToken } from '../chat-types.ts';
import type { Effort } from '../model-name.ts';
import { type Connect, TOP_LOGPROBS, withSuffix } from './wire.ts';

const THINK: Record<Effort, string | false> = {
  none: false,
  minimal: 'low',
  low: 'low',
  medium: 'medium',
  high: 'high',
  xhigh: 'high',
  max: 'high',
};

export const connect: Connect =
  ({ baseUrl, key, fetch, id, effort }) =>
  async ({ temperature, topP, ...call }, { logprobs }) => {
    // Ollama reads sampling from `options` alone, and the package knows neither levels of thinking nor log-probabilities.
    const added = {
      options: { temperature, top_p: topP },
      think: effort && THINK[effort],
      ...(logprobs && { logprobs, top_logprobs: TOP_LOGPROBS }),
    };
    const provider = createOllama({
      baseURL: withSuffix(baseUrl, '/api'),
      headers: key ? { authorization: `Bearer ${key}` } : {},
      fetch: (url, init) =>
        fetch(url, { ...init, body: JSON.stringify({ ...JSON.parse(init?.body as string), ...added }) }),
    });
    const result = await provider(id).doGenerate(call);
    return { ...result, tokens: (result.response?.body as { logprobs?: ReplyToken[] } | undefined)?.logprobs };
  };
