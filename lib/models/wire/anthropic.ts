import { createAnthropic } from '@ai-sdk/anthropic';
import type { JSONObject } from '@ai-sdk/provider';
import type { Effort } from '../model-name.ts';
import { type Connect, THINKING_BUDGET, withSuffix } from './wire.ts';

/** Models up to 4.5 think within a budget. Later ones take an effort, and set their own. */
const TAKES_BUDGET = /^claude-(3|\w+-4(-[015])?(-\d{8})?$)/;

function thinking(id: string, effort: Effort | undefined): JSONObject {
  if (!effort) return {};
  if (effort === 'none') return { thinking: { type: 'disabled' } };
  if (TAKES_BUDGET.test(id)) return { thinking: { type: 'enabled', budgetTokens: THINKING_BUDGET[effort] } };
  return { thinking: { type: 'adaptive' }, effort: effort === 'minimal' ? 'low' : effort };
}

export const connect: Connect =
  ({ baseUrl, key, fetch, id, effort }) =>
  (call) =>
    createAnthropic({ baseURL: withSuffix(baseUrl, '/v1'), apiKey: key, fetch })(id).doGenerate({
      ...call,
      providerOptions: { anthropic: thinking(id, effort) },
    });
