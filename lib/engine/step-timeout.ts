import { readNumber } from '../format/values.ts';
import { Refusal } from './refusal.ts';

const DEFAULT_SECONDS = 60;

/** The value of AIP_STEP_TIMEOUT as seconds; null is no limit. */
export function readStepTimeout(setting: string | undefined): number | null {
  const text = setting?.trim().toLowerCase();
  if (!text) return DEFAULT_SECONDS;
  const seconds = text === 'none' || text === 'inf' ? 0 : readNumber(text);
  if (seconds === undefined || seconds < 0) {
    throw new Refusal(
      'invalid_request',
      `AIP_STEP_TIMEOUT must be a number of seconds, or "none", and is "${setting}".`,
    );
  }
  return seconds || null;
}
