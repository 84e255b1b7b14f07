/**
 * @typedef {{ over_usd: number, from_risk: number }} ApprovalRule
 * @typedef {object} Limits
 * @property {Record<string, number>} usd_per_unit
 * @property {Record<string, number | null>} daily_limit_usd Null is no limit.
 * @property {number} oldest_item_days
 * @property {number} receipt_over_usd
 * @property {ApprovalRule} manager
 * @property {ApprovalRule} finance
 */

/**
 * @param {Record<string, string>} assets
 * @param {string} stem
 */
function readTable(assets, stem) {
  const text = assets[stem];
  if (!text) throw new Error(`The step must list assets/${stem}.json.`);
  return JSON.parse(text);
}

/**
 * @template Row
 * @param {Record<string, Row>} table
 * @param {unknown} key
 * @param {string} what Opens the message if the table lacks the key.
 * @returns {Row}
 */
export function lookUp(table, key, what) {
  if (typeof key === 'string' && Object.hasOwn(table, key)) return /** @type {Row} */ (table[key]);
  throw new Error(
    `${what} must be one of ${Object.keys(table).join(', ')}, and is ${JSON.stringify(key) ?? 'missing'}.`,
  );
}

/**
 * @param {Record<string, string>} assets
 * @returns {Limits}
 */
export const readLimits = (assets) => readTable(assets, 'limits');

/**
 * @param {Record<string, string>} assets
 * @param {string} number
 * @returns {{ role: string, manager: string, cost_centre: string }}
 */
export const findEmployee = (assets, number) => lookUp(readTable(assets, 'staff'), number, 'The staff number');
