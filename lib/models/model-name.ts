import { ModelError } from './model-error.ts';
import { OLLAMA, PROVIDERS, type Provider, providerNamed } from './providers.ts';

export type Aliases = Readonly<Record<string, string>>;
export type Effort = 'none' | 'minimal' | 'low' | 'medium' | 'high' | 'xhigh' | 'max';

export const DEFAULT_ALIASES: Aliases = {
  sol: 'gpt-5.6-sol',
  terra: 'gpt-5.6-terra',
  luna: 'gpt-5.6-luna',
  gpt: 'gpt-5.6-terra',
  codex: 'gpt-5.6-sol',
  mini: 'gpt-5.4-mini',
  nano: 'gpt-5.4-nano',
  opus: 'claude-opus-5',
  sonnet: 'claude-sonnet-5',
  claude: 'claude-sonnet-5',
  haiku: 'claude-haiku-4-5',
  gpro: 'gemini-3.1-pro-preview',
  flash: 'gemini-3.7-flash',
  lite: 'gemini-3.5-flash-lite',
};

export interface ResolvedModel {
  /** The name after aliases, with its namespace and its suffix. */
  name: string;
  provider: Provider;
  /** The name that the provider is sent. */
  id: string;
  effort?: Effort;
}

const EFFORT_SUFFIX = /-(none|zero|minimal|low|medium|high|xhigh|max)$/;
/** Models whose own names end like a suffix. */
const WHOLE_NAMES = /(deepseek-r1-zero|qwen3\.8-max)$/i;

function splitSuffix(name: string): [stem: string, suffix?: string] {
  const match = WHOLE_NAMES.test(name) ? null : EFFORT_SUFFIX.exec(name);
  return match ? [name.slice(0, match.index), match[1]] : [name];
}

/** An alias resolves once. A suffix on it is kept, in place of any that its target has. */
export function resolveAlias(name: string, aliases: Aliases): string {
  if (Object.hasOwn(aliases, name)) return aliases[name] as string;
  const [stem, suffix] = splitSuffix(name);
  return Object.hasOwn(aliases, stem) ? `${splitSuffix(aliases[stem] as string)[0]}-${suffix}` : name;
}

export function resolveModel(typed: string, aliases: Aliases = DEFAULT_ALIASES): ResolvedModel {
  const name = resolveAlias(typed.trim(), aliases);
  const [, namespace, rest = ''] = /^(?:(.*?)::)?(.*)$/s.exec(name) ?? [];
  const [stem, suffix] = splitSuffix(rest);
  if (!stem) throw new ModelError(`${JSON.stringify(typed)} names no model. Write one such as gpt-5.4-mini.`);

  const provider =
    namespace === undefined ? (PROVIDERS.find(({ claims }) => claims?.test(stem)) ?? OLLAMA) : providerNamed(namespace);
  if (!provider) {
    const known = PROVIDERS.map((each) => each.namespace).join(', ');
    throw new ModelError(
      `The model ${name} names an unknown provider. Use one of ${known}, or genai_1 for any OpenAI-compatible endpoint.`,
    );
  }
  const id = provider.namespace === 'fireworks' && !stem.includes('/') ? `accounts/fireworks/models/${stem}` : stem;
  return { name, provider, id, effort: (suffix === 'zero' ? 'none' : suffix) as Effort | undefined };
}
