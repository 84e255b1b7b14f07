/**
 * @typedef {{ owners: string, error_percent: number, p95_ms: number, mitigations: string[] }} Service
 * @typedef {object} Runbook
 * @property {number} most_attempts
 * @property {{ response: string, follow_up: string }[]} levels
 * @property {number} data_at_risk_level
 * @property {Record<string, Service>} services
 */

/**
 * The runbook's tables, and its row for one service.
 * @param {Record<string, string>} assets
 * @param {string} name
 */
export function readRunbook(assets, name) {
  if (!assets.runbook) throw new Error('The step must list assets/runbook.json.');
  /** @type {Runbook} */
  const runbook = JSON.parse(assets.runbook);
  const service = new Map(Object.entries(runbook.services)).get(name.trim().toLowerCase());
  if (!service) {
    throw new Error(`The runbook has no service "${name}". It covers ${Object.keys(runbook.services).join(', ')}.`);
  }
  return { runbook, service };
}
