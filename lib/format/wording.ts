import { distance } from 'fastest-levenshtein';

const LONGEST_NAME = 80;
const LONGEST_LIST = 12;
const MOST_HINTS = 50;

/** The candidate that `word` is most likely a slip for. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  if (word.length > LONGEST_NAME) return undefined;
  let best: string | undefined;
  let bestDistance = Math.max(1, Math.ceil(word.length / 3)) + 1;
  for (const candidate of candidates) {
    const gap = distance(word.toLowerCase(), candidate.toLowerCase());
    if (gap < bestDistance && gap < word.length) [best, bestDistance] = [candidate, gap];
  }
  return best;
}

export const quote = (name: string): string =>
  JSON.stringify(name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME)}…` : name);

export function quoteAll(names: readonly string[]): string {
  const shown = names.slice(0, LONGEST_LIST).map(quote).join(', ');
  return names.length > LONGEST_LIST ? `${shown} and ${names.length - LONGEST_LIST} more` : shown;
}

/** A sentence to append to a message, or nothing where no candidate is near. */
export function didYouMean(word: string, candidates: Iterable<string>): string {
  const match = nearest(word, candidates);
  return match === undefined ? '' : ` Did you mean ${quote(match)}?`;
}

/** `didYouMean` for many words. Each hint costs a pass over the candidates, so only the first mistakes get one. */
export function hintsFrom(candidates: Iterable<string>): (word: string) => string {
  const all = [...candidates];
  let asked = 0;
  return (word) => (asked++ < MOST_HINTS ? didYouMean(word, all) : '');
}

/** `steps[0].inputs`, from its parts. */
export const dottedPath = (path: readonly PropertyKey[]): string =>
  path.map((part, index) => (typeof part === 'number' ? `[${part}]` : `${index ? '.' : ''}${String(part)}`)).join('');

export const percent = (share: number): string => `${Number((share * 100).toFixed(1))}%`;
