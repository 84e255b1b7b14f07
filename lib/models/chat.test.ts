import { inspect } from 'node:util';
import { describe, expect, test } from 'vitest';
import { chatModel } from './chat.ts';
import { keySources } from './keys.ts';
import { modelServer, TEST_KEY } from './testing/model-server.ts';

const hello = { messages: [{ role: 'user', text: 'héllo' }] };
const now = { 'retry-after': '0' };

async function scripted(name, script, options = {}) {
  const server = await modelServer(script);
  return { ...server, model: chatModel(name, { ...options, env: { ...server.env, ...options.env } }) };
}

const PROTOCOLS = [
  ['gpt-4o', /\/v1\/chat\/completions$/],
  ['gpt-5.4-mini', /\/v1\/responses$/],
  ['claude-haiku-4-5', /^\/anthropic\/v1\/messages$/],
  ['gemini-2.5-flash', /^\/gemini\/v1beta\/models\/gemini-2.5-flash:generateContent$/],
  ['command-r', /^\/cohere\/v2\/chat$/],
  ['ollama_cloud::llama3', /^\/ollama_cloud\/api\/chat$/],
  ['grok-4', /^\/xai\/v1\/chat\/completions$/],
];

describe.each(PROTOCOLS)('%s', (name, path) => {
  test('sends the conversation and the key, and reads text and usage', async () => {
    const { model, requests } = await scripted(name, ['très bien 👍']);
    const messages = ['system', 'user', 'assistant', 'user'].map((role, at) => ({ role, text: `é${at}` }));
    expect(await model.generate({ messages })).toMatchObject({
      text: 'très bien 👍',
      model: model.id,
      finishReason: 'stop',
      usage: { inputTokens: 11, outputTokens: 7 },
    });
    expect(requests).toMatchObject([{ path: expect.stringMatching(path), key: TEST_KEY, model: model.id, messages }]);
  });

  test('tries again after 429, 5xx and a lost connection', async () => {
    const script = [{ drop: true }, { status: 429, headers: now }, { status: 503, headers: now }, 'at last'];
    const { model } = await scripted(name, script);
    expect((await model.generate(hello)).text).toBe('at last');
  });

  test('reports a refusal at once, in the words of the provider and without the key', async () => {
    const { model, requests } = await scripted(name, [{ status: 401, message: `bad key ${TEST_KEY}` }]);
    const error = await model.generate(hello).catch((failure) => failure);
    expect(error).toMatchObject({ name: 'ModelError', status: 401, message: expect.stringContaining('bad key ***') });
    expect(inspect(error, { depth: 9 })).not.toContain(TEST_KEY);
    expect(requests).toHaveLength(1);
  });

  test.each(['<html>', '{"unexpected":1}', ''])('fails on the reply %j', async (raw) => {
    const { model } = await scripted(name, [{ raw }]);
    await expect(model.generate(hello)).rejects.toMatchObject({ name: 'ModelError' });
  });

  test('gives up on a model that does not answer', async () => {
    const { model } = await scripted(name, [{ hang: true }], { env: { AIP_MODEL_TIMEOUT: '0.05' } });
    await expect(model.generate(hello)).rejects.toThrow('did not answer within 0.05 s');
  });

  test('follows no redirect, so the key goes nowhere else', async () => {
    const elsewhere = await modelServer(['caught']);
    const { model } = await scripted(name, ({ path }) => ({
      status: 307,
      headers: { location: elsewhere.url + path },
    }));
    await expect(model.generate(hello)).rejects.toMatchObject({ name: 'ModelError', status: 307 });
    expect(elsewhere.requests).toEqual([]);
  });

  test('says when the reply was cut off', async () => {
    const { model } = await scripted(name, [{ text: 'half', cutOff: true }]);
    expect((await model.generate(hello)).finishReason).toBe('length');
  });

  test('sends a text file as text', async () => {
    const { model, requests } = await scripted(name, ['seen']);
    const attachments = [{ name: 'b.md', mediaType: 'text/markdown', bytes: Buffer.from('some notés') }];
    await model.generate({ messages: [{ role: 'user', text: '', attachments }] });
    expect(requests[0].messages).toEqual([{ role: 'user', text: 'some notés' }]);
  });
});

describe('an attachment', () => {
  // Not UTF-8, and a view into a larger buffer, as a file that was read may be.
  const bytes = Uint8Array.from([1, 2, 0x89, 0xff, 0xfe, 0, 0xfb, 0xf0, 0x3f, 3]).subarray(2, 9);
  const data = 'if/+APvwPw==';
  const TYPES = { png: 'image/png', pdf: 'application/pdf', wav: 'audio/wav' };
  const [png, pdf] = [`data:image/png;base64,${data}`, `data:application/pdf;base64,${data}`];
  const attaching = (ending) => ({
    messages: [{ role: 'user', text: '', attachments: [{ name: `a.${ending}`, mediaType: TYPES[ending], bytes }] }],
  });
  const inMessage = (part) => ({ messages: [{ content: [part] }] });

  test.each([
    ...['gpt-4o', 'grok-4'].flatMap((name) => [
      [name, 'png', inMessage({ type: 'image_url', image_url: { url: png } })],
      [name, 'pdf', inMessage({ type: 'file', file: { filename: 'a.pdf', file_data: pdf } })],
      [name, 'wav', inMessage({ type: 'input_audio', input_audio: { format: 'wav', data } })],
    ]),
    ['gpt-5.4-mini', 'png', { input: [{ content: [{ type: 'input_image', image_url: png }] }] }],
    ['gpt-5.4-mini', 'pdf', { input: [{ content: [{ type: 'input_file', filename: 'a.pdf', file_data: pdf }] }] }],
    ['haiku', 'png', inMessage({ type: 'image', source: { type: 'base64', media_type: TYPES.png, data } })],
    ['haiku', 'pdf', inMessage({ type: 'document', source: { type: 'base64', media_type: TYPES.pdf, data } })],
    ...Object.entries(TYPES).map(([ending, mimeType]) => [
      'flash',
      ending,
      { contents: [{ parts: [{ inlineData: { mimeType, data } }] }] },
    ]),
    ['command-r', 'png', inMessage({ type: 'image_url', image_url: { url: png } })],
    ['llama3', 'png', { messages: [{ content: '\na.png', images: [data] }] }],
  ])('reaches %s byte for byte, as a %s', async (name, ending, body) => {
    const { model, requests } = await scripted(name, ['seen']);
    await model.generate(attaching(ending));
    expect(requests[0].body).toMatchObject(body);
  });

  test.each([
    ['gpt-5.4-mini', 'wav', /audio/i],
    ['haiku', 'wav', 'audio/wav'],
    ['command-r', 'pdf', 'Cohere takes text and images, not a.pdf.'],
    ['command-r', 'wav', 'Cohere takes text and images, not a.wav.'],
    ['llama3', 'pdf', 'Ollama takes text and images, not a.pdf.'],
    ['llama3', 'wav', 'Ollama takes text and images, not a.wav.'],
  ])('is refused, not dropped or garbled, where %s takes no %s', async (name, ending, reason) => {
    const { model, requests } = await scripted(name, []);
    await expect(model.generate(attaching(ending))).rejects.toThrow(reason);
    expect(requests).toEqual([]);
  });
});

test.each([
  ['gpt-4o', { temperature: 0.5, top_p: 0.9 }],
  ['o3-high', { model: 'o3', reasoning_effort: 'high' }],
  ['luna-low', { model: 'gpt-5.6-luna', reasoning: { effort: 'low' }, store: false }],
  ['haiku', { temperature: 0.5, max_tokens: 64_000 }],
  ['haiku-medium', { thinking: { type: 'enabled', budget_tokens: 8000 } }],
  ['opus-max', { thinking: { type: 'adaptive' }, output_config: { effort: 'max' } }],
  ['gemini-2.5-pro-low', { generationConfig: { topP: 0.9, thinkingConfig: { thinkingBudget: 1000 } } }],
  ['flash-high', { generationConfig: { thinkingConfig: { thinkingLevel: 'high' } } }],
  ['command-a-high', { p: 0.9, thinking: { type: 'enabled', token_budget: 24_000 } }],
  ['qwen3-low', { model: 'qwen3', think: 'low', stream: false, options: { temperature: 0.5, top_p: 0.9 } }],
  ['groq::x-medium', { model: 'x', reasoning_effort: 'medium', temperature: 0.5, top_p: 0.9 }],
])('%s sends its effort and sampling', async (name, body) => {
  const { model, requests } = await scripted(name, ['ok']);
  await model.generate({ ...hello, temperature: 0.5, topP: 0.9 });
  expect(requests[0].body).toMatchObject(body);
});

test.each(['deepseek', 'fireworks', 'together', 'groq'])('%s has its own address and key', async (namespace) => {
  const env = { [`${namespace.toUpperCase()}_API_KEY`]: 'its-own' };
  const { model, requests } = await scripted(`${namespace}::m`, ['ok'], { env });
  await model.generate(hello);
  expect(requests).toMatchObject([{ path: `/${namespace}/v1/chat/completions`, key: 'its-own' }]);
});

test('a setting that the model does not take gives a warning', async () => {
  const { model } = await scripted('o3', ['ok']);
  expect((await model.generate({ ...hello, temperature: 0.5 })).warnings).toEqual([
    expect.stringMatching(/temperature/),
  ]);
});

test('a cached message is marked for Anthropic, and sends the cache key to OpenAI', async () => {
  const { env, requests } = await modelServer(() => ({
    text: 'ok',
    usage: { input: 100, cached: 60, cacheCreation: 30 },
  }));
  const messages = [
    { role: 'user', text: 'long', cache: true },
    { role: 'system', text: 'late' },
  ];
  const { usage } = await chatModel('haiku', { env }).generate({ messages, cacheKey: 'k' });
  await chatModel('gpt-4o', { env }).generate({ messages, cacheKey: 'k' });
  await chatModel('gpt-4o', { env }).generate({ ...hello, cacheKey: 'k' });

  expect(usage).toMatchObject({ inputTokens: 100, cachedTokens: 60, cacheCreationTokens: 30 });
  expect(requests[0].body.messages[0].content[0].cache_control).toEqual({ type: 'ephemeral' });
  expect(requests[0].body.system).toMatchObject([{ text: 'late' }]);
  expect(requests.map(({ body }) => body.prompt_cache_key)).toEqual([undefined, 'k', undefined]);
});

test('reasoning is kept apart from the answer', async () => {
  const script = ['<think> hm </think>\n\nyes', { text: 'no', reasoning: 'so' }, 'Write <think>x</think> tags.'];
  const { model } = await scripted('deepseek-chat', script);
  expect(await model.generate(hello)).toMatchObject({ text: 'yes', reasoning: 'hm' });
  expect(await model.generate(hello)).toMatchObject({ text: 'no', reasoning: 'so' });
  expect(await model.generate(hello)).toMatchObject({ text: script[2], reasoning: undefined });
});

test.each(['gpt-4o', 'openai_resp::gpt-4.1', 'genai_1::m', 'llama3'])('%s gives log-probabilities', async (name) => {
  const tokens = [{ token: 'ok', logprob: -0.5, top_logprobs: [{ token: 'no', logprob: -1 }] }];
  const { model, requests } = await scripted(name, [{ text: 'ok', tokens }]);
  expect((await model.generate({ ...hello, logprobs: true })).tokens).toEqual(tokens);
  expect(requests[0].body.top_logprobs).toBe(5);
});

test('retries end, and a wait of over a minute is not sat through', async () => {
  const busy = await scripted('gpt-4o', () => ({ status: 500, headers: now }));
  await expect(busy.model.generate(hello)).rejects.toMatchObject({ status: 500 });
  expect(busy.requests).toHaveLength(4);

  for (const after of ['61', new Date(Date.now() + 3_600_000).toUTCString()]) {
    const closed = await scripted('gpt-4o', () => ({ status: 429, headers: { 'retry-after': after } }));
    await expect(closed.model.generate(hello)).rejects.toMatchObject({ status: 429 });
    expect(closed.requests).toHaveLength(1);
  }
});

test('the time-out covers a reply that begins and never ends', async () => {
  const { model, requests } = await scripted('gpt-4o', [{ hang: true, begin: true }], { timeoutSeconds: 0.5 });
  await expect(model.generate(hello)).rejects.toThrow('did not answer within 0.5 s');
  expect(requests).toHaveLength(1);
});

test('a connection that is lost, before the reply or in it, is named', async () => {
  const { model } = await scripted('gpt-4o', [{ drop: true }, { drop: true, begin: true }], { retries: 0 });
  await expect(model.generate(hello)).rejects.toThrow('closed the connection');
  await expect(model.generate(hello)).rejects.toThrow('closed the connection');
});

test('a signal stops a call in flight', async () => {
  const stop = new AbortController();
  const { model } = await scripted('gpt-4o', () => {
    stop.abort(new Error('enough'));
    return { hang: true };
  });
  await expect(model.generate({ ...hello, signal: stop.signal })).rejects.toThrow('enough');
});

test('a missing key or address is named when a call is made, and a local model needs no key', async () => {
  const { env, requests } = await modelServer(['ok']);
  const keyless = { ...env, OPENAI_API_KEY: ' ' };
  await expect(chatModel('gpt-4o', { env: keyless }).generate(hello)).rejects.toThrow('Set OPENAI_API_KEY');
  await expect(chatModel('genai_2::m', { env }).generate(hello)).rejects.toThrow('Set GENAI_2_ENDPOINT');
  await chatModel('genai_1::m', { env }).generate(hello);
  expect(requests).toMatchObject([{ key: undefined }]);
  expect((await keySources(keyless)).slice(0, 2)).toEqual([
    { variable: 'OPENAI_API_KEY' },
    { variable: 'ANTHROPIC_API_KEY', source: 'environment' },
  ]);
});

test('a failure that the Responses API reports with a 200 is given in its words', async () => {
  const error = { type: 'invalid_request_error', code: 'invalid_prompt', message: 'The prompt was flagged.' };
  const { model } = await scripted('gpt-5.4-mini', [{ raw: JSON.stringify({ id: 'resp_1', error }) }]);
  await expect(model.generate(hello)).rejects.toMatchObject({
    name: 'ModelError',
    message: expect.stringContaining(error.message),
  });
});
