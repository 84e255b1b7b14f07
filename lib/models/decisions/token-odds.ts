import type { ReplyToken } from '../chat-types.ts';
import { toFourPlaces } from './decision-model.ts';

export interface Odds {
  confidence: number;
  /** The chosen label, and those others that the provider's likeliest tokens lead to. */
  probabilities: Record<string, number>;
}

/** What some providers give every rival token at temperature 0, whatever the model thought of it. */
const RULED_OUT = -9_000;

/** The tokens that spell the value of `key` in a JSON reply. Reasoning may come first, so the last match counts. */
function findValueTokens(tokens: readonly ReplyToken[], key: string, withEnd: boolean): ReplyToken[] {
  const text = tokens.map(({ token }) => token).join('');
  const pattern = new RegExp(`"${key}"\\s*:\\s*(?:"((?:[^"\\\\]|\\\\.)*)"|(\\w+))`, 'dg');
  const { indices } = [...text.matchAll(pattern)].at(-1) ?? {};
  const [from, to] = indices?.[1] ?? indices?.[2] ?? [];
  if (from === undefined || to === undefined) return [];
  let end = 0;
  return tokens.filter(({ token }) => {
    const start = end;
    end += token.length;
    return (end > from || start === from) && start < to + Number(withEnd);
  });
}

/** llama.cpp gives a character of several tokens as one, with the odds of the last alone, which are near 1. */
const isFolded = ({ token, top_logprobs: likeliest }: ReplyToken): boolean =>
  /\P{ASCII}/u.test(token) && !likeliest?.some((each) => each.token === token);

/**
 * How likely the model was to write the label that it wrote. Whatever chance it gave to text that is
 * no label counts against it, so this errs towards review. Nothing, where the tokens do not tell.
 */
export function readOdds(
  tokens: readonly ReplyToken[],
  key: string,
  chosen: string,
  labels: string[],
): Odds | undefined {
  const others = labels.filter((label) => label !== chosen);
  // Between "refund" and "refund-later", the choice is made at the closing quote.
  const spelling = findValueTokens(
    tokens,
    key,
    others.some((label) => label.startsWith(chosen)),
  );
  const [first] = spelling;
  if (!first || spelling.some(isFolded) || !spelling.every(({ logprob }) => Number.isFinite(logprob))) return undefined;
  const rivals = (first.top_logprobs ?? []).filter(({ token }) => token !== first.token);
  if (rivals.length > 0 && rivals.every(({ logprob }) => logprob <= RULED_OUT)) return undefined;

  const chances = new Map([[chosen, Math.exp(spelling.reduce((sum, { logprob }) => sum + logprob, 0))]]);
  for (const { token, logprob } of rivals) {
    const opening = token.replace(/^[\s":]+/, '');
    const [label, another] = labels.filter((each) => each.startsWith(opening));
    if (label === undefined || another !== undefined || !Number.isFinite(logprob)) continue;
    // `true` and ` true` are one answer, but a mere start of the chosen label may go on to be anything.
    if (label === chosen && opening !== chosen) continue;
    chances.set(label, (chances.get(label) ?? 0) + Math.exp(logprob));
  }
  const probabilities = Object.fromEntries([...chances].map(([label, p]) => [label, toFourPlaces(Math.min(1, p))]));
  return { confidence: probabilities[chosen] as number, probabilities };
}
