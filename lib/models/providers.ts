/** The request format that a provider speaks. Each has a module in `wire/`. */
export type Protocol = 'openai' | 'openai-responses' | 'anthropic' | 'gemini' | 'cohere' | 'ollama' | 'compatible';

export interface Provider {
  /** As in `namespace::model`. */
  namespace: string;
  title: string;
  protocol: Protocol;
  /** Absent where only the user knows the address. */
  baseUrl?: string;
  baseUrlVariable: string;
  keyVariable?: string;
  keyOptional?: boolean;
  /** The model names that go to this provider without a namespace. */
  claims?: RegExp;
}

function provider(namespace: string, title: string, baseUrl: string | undefined, rest?: Partial<Provider>): Provider {
  const prefix = namespace.toUpperCase();
  const variables = { baseUrlVariable: `${prefix}_BASE_URL`, keyVariable: `${prefix}_API_KEY` };
  return { namespace, title, protocol: 'compatible', baseUrl, ...variables, ...rest };
}

const OPENAI = provider('openai', 'OpenAI', 'https://api.openai.com/v1', {
  protocol: 'openai',
  claims: /^(gpt(?!-oss)|o1|o3|o4|chatgpt|codex)/,
});

/** Takes every name that no other provider claims. */
export const OLLAMA: Provider = provider('ollama', 'Ollama', 'http://localhost:11434', {
  protocol: 'ollama',
  keyVariable: undefined,
});

/** The first provider that claims a name gets it. */
export const PROVIDERS: readonly Provider[] = [
  {
    ...OPENAI,
    namespace: 'openai_resp',
    title: 'OpenAIResp',
    protocol: 'openai-responses',
    claims: /^gpt(?!-oss)(-5|.*(codex|pro))/,
  },
  OPENAI,
  provider('anthropic', 'Anthropic', 'https://api.anthropic.com', { protocol: 'anthropic', claims: /^claude/ }),
  provider('gemini', 'Gemini', 'https://generativelanguage.googleapis.com/v1beta', {
    protocol: 'gemini',
    claims: /^gemini/,
  }),
  provider('fireworks', 'Fireworks', 'https://api.fireworks.ai/inference/v1', { claims: /fireworks/ }),
  provider('together', 'Together', 'https://api.together.xyz/v1'),
  provider('xai', 'Xai', 'https://api.x.ai/v1', { claims: /^grok/ }),
  provider('deepseek', 'DeepSeek', 'https://api.deepseek.com/v1', { claims: /^deepseek-/ }),
  provider('groq', 'Groq', 'https://api.groq.com/openai/v1'),
  provider('cohere', 'Cohere', 'https://api.cohere.com/v2', { protocol: 'cohere', claims: /^command/ }),
  provider('zai', 'Zai', 'https://api.z.ai/api/paas/v4', { claims: /^glm/ }),
  provider('kimi', 'Kimi', 'https://api.moonshot.ai/v1', { claims: /^kimi-/ }),
  provider('nebius', 'Nebius', 'https://api.studio.nebius.ai/v1'),
  provider('open_router', 'OpenRouter', 'https://openrouter.ai/api/v1'),
  provider('omlx', 'Omlx', undefined, { baseUrlVariable: 'OMLX_ENDPOINT', keyOptional: true, claims: /^omlx-/ }),
  provider('ollama_cloud', 'OllamaCloud', 'https://ollama.com', { protocol: 'ollama', keyVariable: 'OLLAMA_API_KEY' }),
  OLLAMA,
];

/** `genai_1`, `genai_2` and so on stand for any endpoint that speaks OpenAI's chat format. */
export function providerNamed(namespace: string): Provider | undefined {
  if (!/^genai_\d+$/.test(namespace)) return PROVIDERS.find((known) => known.namespace === namespace);
  const baseUrlVariable = `${namespace.toUpperCase()}_ENDPOINT`;
  return provider(namespace, 'Custom', undefined, { baseUrlVariable, keyOptional: true });
}

export const KEY_VARIABLES: readonly string[] = [...new Set(PROVIDERS.flatMap(({ keyVariable }) => keyVariable ?? []))];
