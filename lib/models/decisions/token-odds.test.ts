import { expect, test } from 'vitest';
import { spelled } from '../testing/scripted-answers.ts';
import { readOdds } from './token-odds.ts';

const odds = (parts, chosen, labels) => readOdds(spelled(...parts).tokens, 'q', chosen, labels);

test('confidence is the product over the tokens of the label, and of no others', () => {
  const parts = ['{"', 'q', '":', [' "an', 0.8, { ' "calm': 0.15, ' "I': 0.05 }], ['gry', 0.9], '"}'];
  expect(odds(parts, 'angry', ['angry', 'calm'])).toEqual({
    confidence: 0.72,
    probabilities: { angry: 0.72, calm: 0.15 },
  });
});

test('the same label with other spacing counts for it, and a part of that label does not', () => {
  const parts = ['{"q":', ['true', 0.5, { ' true': 0.3, tr: 0.1, ' false': 0.05 }], '}'];
  expect(odds(parts, 'true', ['true', 'false']).probabilities).toEqual({ true: 0.8, false: 0.05 });
});

test('a label that opens another is decided at its closing quote', () => {
  expect(odds(['{"q":"', ['pay', 1], ['"}', 0.55]], 'pay', ['pay', 'pay-later']).confidence).toBe(0.55);
});

test('a rival token that could open two labels counts for neither', () => {
  const { probabilities } = odds(['{"q":"', ['x', 0.6, { a: 0.4 }], '"}'], 'x', ['x', 'ab', 'ac']);
  expect(probabilities).toEqual({ x: 0.6 });
});

test('an answer that was only thought aloud is passed over', () => {
  const parts = ['<think>"q": ', ['true', 0.99], '</think>{"q": ', ['false', 0.6], '}'];
  expect(odds(parts, 'false', ['true', 'false']).confidence).toBe(0.6);
});

test('a character that the server pieced together has no odds, and one that is a token has', () => {
  const reply = (likeliest) => [
    { token: '{"q":"', logprob: 0 },
    { token: '日', logprob: 0, top_logprobs: [{ token: likeliest, logprob: 0 }] },
    { token: '"}', logprob: 0 },
  ];
  expect(readOdds(reply('\uFFFD'), 'q', '日', ['日', 'en'])).toBeUndefined();
  expect(readOdds(reply('日'), 'q', '日', ['日', 'en']).confidence).toBe(1);
});

test('there is no confidence without tokens, or where temperature has flattened them', () => {
  expect(readOdds([], 'q', 'true', ['true', 'false'])).toBeUndefined();
  const flat = { token: 'true', logprob: 0, top_logprobs: [{ token: 'false', logprob: -9999 }] };
  expect(readOdds([{ token: '{"q":', logprob: 0 }, flat], 'q', 'true', ['true', 'false'])).toBeUndefined();
});
