// Each provider's protocol, as its API reference gives it: how to read a request, and how to word a reply.

const joinText = (content) =>
  typeof content === 'string' ? content : (content ?? []).map((part) => part.text ?? '').join('');

const plain = (messages) =>
  messages.map(({ role, content }) => ({ role: role === 'developer' ? 'system' : role, text: joinText(content) }));

const bearer = (headers) => headers.authorization?.replace(/^Bearer /, '');

export const WIRE_FORMATS = {
  openai: {
    path: /\/chat\/completions$/,
    read: ({ body, headers }) => ({ model: body.model, messages: plain(body.messages), key: bearer(headers) }),
    error: (message) => ({ error: { message, type: 'api_error' } }),
    reply: ({ text, reasoning, tokens, usage, cutOff }, { model }) => ({
      id: 'chatcmpl-1',
      object: 'chat.completion',
      created: 1,
      model,
      choices: [
        {
          index: 0,
          message: { role: 'assistant', content: text, reasoning_content: reasoning },
          logprobs: tokens ? { content: tokens } : null,
          finish_reason: cutOff ? 'length' : 'stop',
        },
      ],
      usage: {
        prompt_tokens: usage.input,
        completion_tokens: usage.output,
        total_tokens: usage.input + usage.output,
        prompt_tokens_details: { cached_tokens: usage.cached },
        completion_tokens_details: { reasoning_tokens: usage.reasoning },
      },
    }),
  },
  'openai-responses': {
    path: /\/responses$/,
    read: ({ body, headers }) => ({ model: body.model, messages: plain(body.input), key: bearer(headers) }),
    error: (message) => ({ error: { message, type: 'api_error' } }),
    reply: ({ text, reasoning, tokens, usage, cutOff }, { model }) => ({
      id: 'resp_1',
      created_at: 1,
      model,
      incomplete_details: cutOff ? { reason: 'max_output_tokens' } : null,
      output: [
        ...(reasoning ? [{ type: 'reasoning', id: 'rs_1', summary: [{ type: 'summary_text', text: reasoning }] }] : []),
        {
          type: 'message',
          id: 'msg_1',
          role: 'assistant',
          content: [{ type: 'output_text', text, annotations: [], logprobs: tokens }],
        },
      ],
      usage: {
        input_tokens: usage.input,
        output_tokens: usage.output,
        input_tokens_details: { cached_tokens: usage.cached },
        output_tokens_details: { reasoning_tokens: usage.reasoning },
      },
    }),
  },
  anthropic: {
    path: /\/v1\/messages$/,
    read: ({ body, headers }) => ({
      model: body.model,
      messages: [...(body.system ?? []).map(({ text }) => ({ role: 'system', text })), ...plain(body.messages)],
      key: headers['x-api-key'],
    }),
    error: (message) => ({ type: 'error', error: { type: 'api_error', message } }),
    reply: ({ text, reasoning, usage, cutOff }, { model }) => ({
      id: 'msg_1',
      type: 'message',
      role: 'assistant',
      model,
      content: [
        ...(reasoning ? [{ type: 'thinking', thinking: reasoning, signature: 's' }] : []),
        { type: 'text', text },
      ],
      stop_reason: cutOff ? 'max_tokens' : 'end_turn',
      usage: {
        input_tokens: usage.input - usage.cached - usage.cacheCreation,
        output_tokens: usage.output,
        cache_read_input_tokens: usage.cached,
        cache_creation_input_tokens: usage.cacheCreation,
      },
    }),
  },
  gemini: {
    path: /:generateContent$/,
    read: ({ body, headers, path }) => ({
      model: /models\/(.*):/.exec(path)[1],
      messages: [
        ...(body.systemInstruction?.parts ?? []).map(({ text }) => ({ role: 'system', text })),
        ...body.contents.map(({ role, parts }) => ({
          role: role === 'model' ? 'assistant' : role,
          text: joinText(parts),
        })),
      ],
      key: headers['x-goog-api-key'],
    }),
    error: (message, code) => ({ error: { code, message, status: 'UNAVAILABLE' } }),
    reply: ({ text, reasoning, usage, cutOff }) => ({
      candidates: [
        {
          content: { role: 'model', parts: [...(reasoning ? [{ text: reasoning, thought: true }] : []), { text }] },
          finishReason: cutOff ? 'MAX_TOKENS' : 'STOP',
        },
      ],
      usageMetadata: {
        promptTokenCount: usage.input,
        candidatesTokenCount: usage.output - usage.reasoning,
        thoughtsTokenCount: usage.reasoning,
        cachedContentTokenCount: usage.cached,
      },
    }),
  },
  cohere: {
    path: /\/v2\/chat$/,
    read: ({ body, headers }) => ({ model: body.model, messages: plain(body.messages), key: bearer(headers) }),
    error: (message) => ({ message }),
    reply: ({ text, reasoning, usage, cutOff }) => {
      const tokens = { input_tokens: usage.input, output_tokens: usage.output };
      const content = [...(reasoning ? [{ type: 'thinking', thinking: reasoning }] : []), { type: 'text', text }];
      return {
        id: '1',
        message: { role: 'assistant', content },
        finish_reason: cutOff ? 'MAX_TOKENS' : 'COMPLETE',
        usage: { billed_units: tokens, tokens },
      };
    },
  },
  ollama: {
    path: /\/api\/chat$/,
    read: ({ body, headers }) => ({ model: body.model, messages: plain(body.messages), key: bearer(headers) }),
    error: (message) => ({ error: message }),
    reply: ({ text, reasoning, tokens, usage, cutOff }, { model }) => ({
      model,
      created_at: '2026-01-01T00:00:00Z',
      message: { role: 'assistant', content: text, thinking: reasoning },
      logprobs: tokens,
      done: true,
      done_reason: cutOff ? 'length' : 'stop',
      prompt_eval_count: usage.input,
      eval_count: usage.output,
    }),
  },
  typesafe: {
    path: /\/v1\/systemone$/,
    read: ({ body, headers }) => ({ model: body.model, messages: [], key: bearer(headers) }),
    error: (message) => ({ detail: message }),
    reply: ({ answers, usage }) => ({
      model: 'jev-1',
      usage: { input_tokens: usage.input, output_tokens: usage.output },
      answers,
    }),
  },
};
