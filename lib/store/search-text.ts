import type { Definition } from '../format/procedure.ts';

/** How much a word counts in each part of a procedure. */
export const SEARCH_WEIGHTS = { title: 10, summary: 3, purpose: 2, triggers: 1 } as const;

const SHORTEST_PREFIX = 3;

/**
 * Text as both stores index it and look for it. Latin letters lose their accents. Chinese and Japanese
 * put no spaces between words, so each character stands alone, and a word is looked for as a phrase.
 */
export const indexable = (text: string): string =>
  text
    .normalize('NFD')
    .replace(/(?<=\p{sc=Latin})\p{M}+/gu, '')
    .normalize('NFC')
    .replace(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/gu, ' $& ');

/** The last word, where it is long enough to be matched as the start of others. */
export const unfinishedWord = (words: readonly string[]): string | undefined =>
  words
    .slice(-1)
    .filter((word) => word.length >= SHORTEST_PREFIX)
    .map(indexable)[0];

export const buildSearchText = ({
  frontmatter,
  purpose,
  trigger_when,
}: Definition): Record<keyof typeof SEARCH_WEIGHTS, string> => ({
  title: frontmatter.name.replaceAll('-', ' '),
  summary: indexable(frontmatter.description),
  purpose: indexable(purpose),
  triggers: indexable(trigger_when.join('\n')),
});
