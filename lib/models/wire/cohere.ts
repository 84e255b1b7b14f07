import { createCohere } from '@ai-sdk/cohere';
import { type Connect, THINKING_BUDGET } from './wire.ts';

export const connect: Connect =
  ({ baseUrl, key, fetch, id, effort }) =>
  (call) =>
    createCohere({ baseURL: baseUrl, apiKey: key, fetch })(id).doGenerate({
      ...call,
      providerOptions: effort && {
        cohere: {
          thinking:
            effort === 'none' ? { type: 'disabled' } : { type: 'enabled', tokenBudget: THINKING_BUDGET[effort] },
        },
      },
    });
