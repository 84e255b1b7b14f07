import type { Env } from './paths.ts';

const SECRET_NAME = /_(KEY|TOKEN|SECRET|PASSWORD)$/i;
/** Masking a shorter value would blot out ordinary words and numbers, and hide nothing. */
const SHORTEST_SECRET = 4;

export interface Masker {
  mask(text: string): string;
  /** In bytes. Text that is cut must be masked with this much to spare, or a secret could be cut in two. */
  longest: number;
}

/** Hides the values of secret-looking variables, and `others`, also as JSON and URLs escape them. */
export function maskerFor(env: Env, others: readonly (string | undefined)[]): Masker {
  const named = Object.entries(env).filter(([name]) => SECRET_NAME.test(name) && name !== 'AIP_STEP_KEY');
  const forms = [...named.map(([, value]) => value), ...others]
    .map((value) => value?.trim() ?? '')
    .filter((value) => value.length >= SHORTEST_SECRET)
    .flatMap((value) => [value, JSON.stringify(value).slice(1, -1), encodeURIComponent(value.toWellFormed())]);
  const secrets = [...new Set(forms)].sort((a, b) => b.length - a.length);
  return {
    mask: (text) => secrets.reduce((masked, secret) => masked.replaceAll(secret, '***'), text),
    longest: Math.max(0, ...secrets.map((secret) => Buffer.byteLength(secret))),
  };
}
