/** TypeSafe's answer to a noul. */
export const noul = (p) => ({ type: 'noul', noul: p });

/** TypeSafe's answer to a choice. */
export const chose = (choice, confidence, probabilities = { [choice]: confidence }) => ({
  type: 'choice',
  choice,
  confidence,
  probabilities,
});

/** A chat reply from its tokens. Each is its text, or `[text, chance, {rival: chance}]`. */
export function spelled(...parts) {
  const chance = ([token, p]) => ({ token, logprob: Math.log(p) });
  const tokens = parts.map((part) => {
    const [token, p, rivals = {}] = typeof part === 'string' ? [part, 0.5] : part;
    return { ...chance([token, p]), top_logprobs: [[token, p], ...Object.entries(rivals)].map(chance) };
  });
  return { text: tokens.map(({ token }) => token).join(''), tokens };
}

/** A task agent's reply. */
export const result = (value) => JSON.stringify({ result: value });
