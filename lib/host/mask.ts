import type { Env } from './paths.ts';

const SECRET_NAME = /(^|_)(KEY|TOKEN|SECRET)$|PASSWORD$/i;
/** Masking a shorter value would blot out ordinary words and numbers, and hide nothing. */
const SHORTEST_SECRET = 4;
const MASK = '***';

export interface Masker {
  mask(text: string): string;
  /** In bytes. Text that is cut must be masked with this much to spare, or a secret could be cut in two. */
  longest: number;
}

/** As Python writes JSON: all that is not ASCII is escaped. */
const inAscii = (text: string): string =>
  text.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

function formsOf(secret: string): string[] {
  const inJson = JSON.stringify(secret).slice(1, -1);
  return [secret, inJson, inAscii(inJson), encodeURIComponent(secret.toWellFormed())];
}

/** Our messages cut a long name short with "…", which may leave the first part of a secret. */
function maskCutEnd(text: string, secret: string): string {
  const opening = secret.slice(0, SHORTEST_SECRET);
  for (let at = text.indexOf(opening, text.length - secret.length); at >= 0; at = text.indexOf(opening, at + 1)) {
    if (secret.startsWith(text.slice(at))) return `${text.slice(0, at)}${MASK}`;
  }
  return text;
}

/** Hides the values of secret-looking variables, and `others`, also as JSON and URLs escape them. */
export function maskerFor(env: Env, others: readonly (string | undefined)[]): Masker {
  const named = Object.entries(env).filter(([name]) => SECRET_NAME.test(name) && name !== 'AIP_STEP_KEY');
  const forms = [...named.map(([, value]) => value), ...others]
    .map((value) => value?.trim() ?? '')
    .filter((value) => value.length >= SHORTEST_SECRET)
    .flatMap(formsOf);
  const secrets = [...new Set(forms)].sort((a, b) => b.length - a.length);
  return {
    mask(text) {
      const parts = text.split('…');
      const uncut = parts.map((part, index) => (index < parts.length - 1 ? secrets.reduce(maskCutEnd, part) : part));
      return secrets.reduce((masked, secret) => masked.replaceAll(secret, MASK), uncut.join('…'));
    },
    longest: Math.max(0, ...secrets.map((secret) => Buffer.byteLength(secret))),
  };
}
