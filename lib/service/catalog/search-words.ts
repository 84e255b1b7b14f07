const MOST_WORDS = 64;
/** A longer run of letters is taken as several words. Lucene fails on a prefix of some thousands. */
const WORD = /[\p{L}\p{N}\p{M}]{1,100}/gu;

/** Words that nearly every procedure has, and that would make any sentence a hit. */
const STOP_WORDS = new Set(
  `a an and are as at be but by can do for from has have how i if in into is it me my no not of on or our so that the
   their then there these they this to use was we were what when which will with you your`.split(/\s+/),
);

export function searchWords(query: string): string[] {
  const words = query.toLowerCase().match(WORD) ?? [];
  const telling = words
    .filter((word) => word.length > 1 || !/[a-z]/.test(word))
    .filter((word) => !STOP_WORDS.has(word));
  return [...new Set(telling.length > 0 ? telling : words)].slice(0, MOST_WORDS);
}
