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

function escapedForms(secret: string): string[] {
  const inJson = JSON.stringify(secret).slice(1, -1);
  return [secret, inJson, inAscii(inJson), encodeURIComponent(secret.toWellFormed())];
}

/** Where a secret stands in a text: whole, or its first part before the "…" with which our messages cut a name. */
function* findSecret(secret: string, text: string): Generator<[start: number, end: number]> {
  const opening = secret.slice(0, SHORTEST_SECRET);
  for (let at = text.indexOf(opening); at >= 0; at = text.indexOf(opening, at + 1)) {
    let length = SHORTEST_SECRET;
    while (length < secret.length && text[at + length] === secret[length]) length++;
    const isCut = text[at + length] === '…' || text[at + length - 1] === '…';
    if (length === secret.length || isCut) yield [at, at + length];
  }
}

/** All are found before any is hidden, since two secrets may overlap. */
function hide(text: string, secrets: readonly string[]): string {
  const spans = secrets.flatMap((secret) => [...findSecret(secret, text)]).sort(([a], [b]) => a - b);
  let [shown, done] = ['', 0];
  for (const [start, end] of spans) {
    if (start >= done) shown += text.slice(done, start) + MASK;
    done = Math.max(done, end);
  }
  return shown + text.slice(done);
}

/** Hides the values of secret-looking variables, and `others`, also as JSON and URLs escape them. */
export function maskerFor(env: Env, others: readonly (string | undefined)[]): Masker {
  const named = Object.entries(env).filter(([name]) => SECRET_NAME.test(name) && name !== 'AIP_STEP_KEY');
  const forms = [...named.map(([, value]) => value), ...others]
    .map((value) => value?.trim() ?? '')
    .filter((value) => value.length >= SHORTEST_SECRET)
    .flatMap(escapedForms);
  const secrets = [...new Set(forms)];
  return {
    mask: (text) => hide(text, secrets),
    longest: Math.max(0, ...secrets.map((secret) => Buffer.byteLength(secret))),
  };
}
