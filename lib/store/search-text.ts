import type { Definition } from '../format/procedure.ts';

/** How much a word counts in each part of a procedure. */
export const SEARCH_WEIGHTS = { title: 10, summary: 3, purpose: 2, triggers: 1 } as const;

/** These scripts put no spaces between words, so each character is indexed alone, and a word is a phrase. */
export const spaced = (text: string): string => text.replace(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/gu, ' $& ');

export const searchTextOf = ({
  frontmatter,
  purpose,
  trigger_when,
}: Definition): Record<keyof typeof SEARCH_WEIGHTS, string> => ({
  title: frontmatter.name.replaceAll('-', ' '),
  summary: spaced(frontmatter.description),
  purpose: spaced(purpose),
  triggers: spaced(trigger_when.join('\n')),
});
