import { expect, test } from 'vitest';
import { rateInterval } from './error-bounds.ts';
import { Evidence } from './evidence.ts';

const MAX_ERROR = 0.05;
const CONFIDENCES = Array.from({ length: 60 }, (_, index) => (40 + index) / 100);

/** Marsaglia's xorshift. */
const seeded = (state) => () => {
  state ^= state << 13;
  state ^= state >>> 17;
  state ^= state << 5;
  return (state >>> 0) / 2 ** 32;
};

/** Confidences are uniform. Each era has its own threshold, and people review those under it and a share of the rest. */
function simulate(random, errorAt, eras, by = 'people') {
  const evidence = new Evidence('choice');
  for (const { answers, threshold, spotCheck } of eras) {
    for (let count = 0; count < answers; count++) {
      const confidence = CONFIDENCES[Math.floor(random() * CONFIDENCES.length)];
      const reviewed = confidence < threshold || random() < spotCheck;
      evidence.add(confidence, threshold, reviewed ? { by, overridden: random() < errorAt(confidence) } : undefined);
    }
  }
  return evidence.findings(eras.at(-1).threshold, eras.at(-1).spotCheck, MAX_ERROR);
}

function trueRate(errorAt, threshold) {
  const passed = CONFIDENCES.filter((confidence) => confidence >= threshold);
  return passed.reduce((sum, confidence) => sum + errorAt(confidence), 0) / passed.length;
}

const FALLING = (confidence) => 0.9 * (1 - confidence) ** 2;
const ONE_ERA = [{ answers: 12_000, threshold: 0.6, spotCheck: 0.3 }];
const TWO_ERAS = [
  { answers: 6_000, threshold: 0.9, spotCheck: 0 },
  { answers: 10_000, threshold: 0.5, spotCheck: 0.3 },
];

test.each([
  ['errors that fall with confidence', FALLING, ONE_ERA, 50],
  ['the same, under two thresholds in turn', FALLING, TWO_ERAS, 50],
  ['a model that is just over the bound everywhere', () => 0.052, ONE_ERA, 0],
  ['a model that is worst where it is surest', (confidence) => (confidence >= 0.9 ? 0.4 : 0), TWO_ERAS, 0],
])('a suggestion keeps its bound, for %s', (_, errorAt, eras, leastSuggestions) => {
  const random = seeded(2_463_534_242);
  const worlds = Array.from({ length: 60 }, () => simulate(random, errorAt, eras));
  const suggestions = worlds.flatMap(({ suggestion }) => suggestion ?? []);
  const wrong = suggestions.filter(({ threshold }) => trueRate(errorAt, threshold) > MAX_ERROR);
  const missed = worlds.filter(({ options }) =>
    options.some(({ threshold, interval }) => {
      const rate = trueRate(errorAt, threshold);
      return interval && (rate < interval[0] || rate > interval[1]);
    }),
  );
  expect(suggestions.length).toBeGreaterThanOrEqual(leastSuggestions);
  expect(wrong.length).toBeLessThanOrEqual(3);
  expect(missed.length).toBeLessThanOrEqual(3);
});

test.each([
  ['without spot checks', { answers: 5_000, threshold: 0.6, spotCheck: 0 }, 'people', 'aip-spot-check'],
  ['from reviews that agents settled', ONE_ERA[0], 'agents', 'no person has settled one'],
  ['from a few reviews', { answers: 100, threshold: 0.6, spotCheck: 0.3 }, 'people', 'do not show'],
])('nothing is suggested %s, however good the model', (_, era, by, says) => {
  const { suggestion, note } = simulate(seeded(7), () => 0, [era], by);
  expect(suggestion).toBeNull();
  expect(note).toContain(says);
});

test('with no errors seen, the upper end is the exact binomial one', () => {
  expect(rateInterval(0, 100, 0.05)).toEqual({ low: 0, high: expect.closeTo(1 - 0.05 ** (1 / 100), 8) });
});
