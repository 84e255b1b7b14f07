import { createCohere } from '@ai-sdk/cohere';
import { httpFetch } from '../http-fetch.ts';
import { type Send, THINKING_BUDGET } from './wire.ts';

export const send: Send = (call, { baseUrl, key, id, effort }) =>
  createCohere({ baseURL: baseUrl, apiKey: key, fetch: httpFetch })(id).doGenerate({
    ...call,
    providerOptions: effort && {
      cohere: {
        thinking: effort === 'none' ? { type: 'disabled' } : { type: 'enabled', tokenBudget: THINKING_BUDGET[effort] },
      },
    },
  });
