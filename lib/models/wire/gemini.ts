import { createGoogle } from '@ai-sdk/google';
import type { JSONObject } from '@ai-sdk/provider';
import type { Effort } from '../model-name.ts';
import { type Connect, THINKING_BUDGET } from './wire.ts';

/** Gemini 3 and later take a level in place of a budget. */
function thinkingConfig(id: string, effort: Effort): JSONObject {
  if (/^gemini-[12]\./.test(id)) return { thinkingBudget: effort === 'low' ? 1000 : THINKING_BUDGET[effort] };
  return { thinkingLevel: effort === 'none' ? 'minimal' : effort === 'xhigh' || effort === 'max' ? 'high' : effort };
}

export const connect: Connect =
  ({ baseUrl, key, fetch, id, effort }) =>
  (call) =>
    createGoogle({ baseURL: baseUrl, apiKey: key, fetch })(id).doGenerate({
      ...call,
      providerOptions: effort && { google: { thinkingConfig: thinkingConfig(id, effort) } },
    });
