import type { Procedure } from '../../format/procedure.ts';
import { spotCheckRate } from '../../format/spot-check.ts';
import type { Context } from '../log/recorder.ts';
import type { Run } from '../run.ts';

const DIGITS = 8;

/**
 * Whether the decision that is arriving is drawn for a spot check. The lot is a hash of the log so far and the
 * host's time of arrival, so the answer has no bearing on it, and an auditor can draw it again.
 */
export function isDrawn({ definition }: Procedure, { head }: Run, { at, sha256 }: Context): boolean {
  const rate = spotCheckRate(definition.frontmatter.metadata);
  return rate > 0 && Number.parseInt(sha256(`${head}\n${at}`).slice(0, DIGITS), 16) < rate * 16 ** DIGITS;
}
