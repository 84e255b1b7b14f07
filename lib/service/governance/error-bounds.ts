const HALVINGS = 40;

/** The relative entropy between two coins. */
const divergence = (seen: number, rate: number): number =>
  (seen > 0 ? seen * Math.log(seen / rate) : 0) + (seen < 1 ? (1 - seen) * Math.log((1 - seen) / (1 - rate)) : 0);

/**
 * The rates that could have given `errors` in `trials`, by Chernoff's bound. The true rate is beyond each end
 * with a chance of at most `risk`, however few the trials.
 */
export function rateInterval(errors: number, trials: number, risk: number): { low: number; high: number } {
  if (trials === 0) return { low: 0, high: 1 };
  const seen = errors / trials;
  const towards = (edge: number): number => {
    let [inside, outside] = [seen, edge];
    for (let round = 0; round < HALVINGS; round++) {
      const middle = (inside + outside) / 2;
      if (trials * divergence(seen, middle) > -Math.log(risk)) outside = middle;
      else inside = middle;
    }
    return outside;
  };
  return { low: towards(0), high: towards(1) };
}
