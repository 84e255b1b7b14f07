import * as fc from 'fast-check';

/** Text made of the pieces that mean something to a parser. */
export const textOf = (...pieces) =>
  fc.array(fc.constantFrom(...pieces), { maxLength: 8 }).map((parts) => parts.join(''));

/** The same cases each time. AIP_FUZZ=50 takes another seed, and fifty times as many. */
export function fuzz(arbitrary, check, runs = 2_000) {
  const scale = Number(process.env.AIP_FUZZ ?? 1);
  return fc.assert(fc.property(arbitrary, check), { seed: scale, numRuns: runs * scale });
}
