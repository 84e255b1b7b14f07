import { expect, test } from 'vitest';
import { resolveModel } from './model-name.ts';

test.each([
  ['gpt-4o-mini', 'openai', 'gpt-4o-mini'],
  ['o3-high', 'openai', 'o3', 'high'],
  ['gpt-5.4-mini', 'openai_resp', 'gpt-5.4-mini'],
  ['openai::gpt-5.4', 'openai', 'gpt-5.4'],
  ['gpt-oss:20b', 'ollama', 'gpt-oss:20b'],
  ['llama3.2', 'ollama', 'llama3.2'],
  ['constructor', 'ollama', 'constructor'],
  ['sonnet-low', 'anthropic', 'claude-sonnet-5', 'low'],
  ['flash-zero', 'gemini', 'gemini-3.7-flash', 'none'],
  ['command-r', 'cohere', 'command-r'],
  ['grok-4', 'xai', 'grok-4'],
  ['deepseek-r1-zero', 'deepseek', 'deepseek-r1-zero'],
  ['qwen3.8-max', 'ollama', 'qwen3.8-max'],
  ['groq::openai/gpt-oss-20b', 'groq', 'openai/gpt-oss-20b'],
  ['fireworks::glm-5', 'fireworks', 'accounts/fireworks/models/glm-5'],
  ['accounts/fireworks/models/x', 'fireworks', 'accounts/fireworks/models/x'],
  ['genai_12::mine-xhigh', 'genai_12', 'mine', 'xhigh'],
])('%s goes to %s as %s', (name, namespace, id, effort) => {
  expect(resolveModel(name)).toMatchObject({ provider: { namespace }, id, effort });
});

test('an alias resolves once, and a suffix on it replaces that of its target', () => {
  const aliases = { a: 'b', b: 'gpt-4o', deep: 'o3-high' };
  expect(resolveModel('a', aliases).name).toBe('b');
  expect(resolveModel('deep', aliases)).toMatchObject({ id: 'o3', effort: 'high' });
  expect(resolveModel('deep-low', aliases)).toMatchObject({ name: 'o3-low', id: 'o3', effort: 'low' });
});

test('an unknown provider or an empty name is refused', () => {
  expect(() => resolveModel('grok::x')).toThrow(/unknown provider.*groq/);
  expect(() => resolveModel('openai::')).toThrow('names no model');
});
