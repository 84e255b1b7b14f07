import { readNumber } from './values.ts';

/** In the frontmatter's `metadata`: the share of a model's confident answers that go to review all the same. */
export const SPOT_CHECK_KEY = 'aip-spot-check';

/** `0.05` or `5%`, as a share from 0 to 1. */
export function readShare(text: string): number | undefined {
  const percent = text.trim().endsWith('%');
  const share = (readNumber(text.trim().replace(/%$/, '').trim()) ?? Number.NaN) / (percent ? 100 : 1);
  return share >= 0 && share <= 1 ? share : undefined;
}

export function spotCheckRate(metadata: Readonly<Record<string, string>>): number {
  const text = metadata[SPOT_CHECK_KEY];
  return text === undefined ? 0 : (readShare(text) ?? 0);
}
