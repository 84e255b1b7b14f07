import { readRunbook } from './runbook.mjs';
import { runStep } from './step.mjs';

/**
 * @param {{ service: string, error_percent: number, p95_ms: number, attempts_left: number }} state
 * @param {Record<string, string>} assets
 */
function checkRecovery({ service: name, error_percent, p95_ms, attempts_left }, assets) {
  const { service } = readRunbook(assets, name);
  if (!(error_percent >= 0 && error_percent <= 100)) {
    throw new Error(`error_percent must be from 0 to 100, and is ${error_percent}.`);
  }
  if (!(p95_ms >= 0)) throw new Error(`p95_ms must be 0 or more, and is ${p95_ms}.`);

  if (error_percent <= service.error_percent && p95_ms <= service.p95_ms) return { verdict: 'recovered' };
  return { verdict: attempts_left > 0 ? 'retry' : 'exhausted' };
}

await runStep(checkRecovery);
