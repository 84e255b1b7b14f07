import type { Env } from '../host/paths.ts';
import { ModelError } from './model-error.ts';

/** The seconds that one attempt at a model call may take. */
export function readTimeout({ AIP_MODEL_TIMEOUT: typed }: Env, fallback: number): number {
  const seconds = Number(typed || fallback);
  if (seconds > 0 && seconds <= 86_400) return seconds;
  throw new ModelError(`AIP_MODEL_TIMEOUT must be a number of seconds, up to a day, not ${JSON.stringify(typed)}.`);
}
