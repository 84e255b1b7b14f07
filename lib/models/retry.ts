import { setTimeout as sleep } from 'node:timers/promises';
import type { Failure } from './failure.ts';

const FIRST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 60_000;

/** Retry-After is a number of seconds or a date. OpenAI and Anthropic also send it in milliseconds. */
function askedWait({ 'retry-after-ms': ms, 'retry-after': after }: Record<string, string>): number | undefined {
  const wait = ms ? Number(ms) : after ? Number(after) * 1000 : Number.NaN;
  const asked = Number.isNaN(wait) ? Date.parse(after ?? '') - Date.now() : wait;
  return Number.isNaN(asked) ? undefined : Math.max(0, asked);
}

/** Waits before the next attempt, or says at once that there should be none. `attempt` counts from 0. */
export async function waitToRetry(failure: Failure, attempt: number, signal?: AbortSignal): Promise<boolean> {
  // The spread keeps calls that failed together from coming back together.
  const wait = askedWait(failure.headers ?? {}) ?? FIRST_WAIT_MS * 2 ** attempt * (0.75 + Math.random() / 2);
  if (!failure.retryable || wait > LONGEST_WAIT_MS) return false;
  await sleep(wait, undefined, { signal });
  return true;
}
