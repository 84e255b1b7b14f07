import { createHash } from 'node:crypto';
import { runStep, setting } from './step.mjs';
import { findEmployee, lookUp, readLimits } from './tables.mjs';

/** @typedef {{ date?: unknown, category?: unknown, amount?: unknown, currency?: unknown, receipt?: unknown }} Item */

const DAY_MS = 86_400_000;
/** Far above any real expense, and far below where cents stop being exact. */
const LARGEST_AMOUNT = 1e9;

/** @param {number} cents */
const dollars = (cents) => `$${(cents / 100).toFixed(2)}`;

/**
 * @param {unknown} date
 * @param {string} what
 */
function dayNumber(date, what) {
  const time = Date.parse(`${date}T00:00:00Z`);
  // Reading it back catches 30 February, which the parser takes for a day in March.
  if (Number.isNaN(time) || new Date(time).toISOString().slice(0, 10) !== date) {
    throw new Error(`${what} must be a day such as 2026-03-16, and is ${JSON.stringify(date) ?? 'missing'}.`);
  }
  return time / DAY_MS;
}

/**
 * @param {Item | null} item
 * @param {string} name
 * @param {number} claimDay
 * @param {import('./tables.mjs').Limits} limits
 */
function readItem(item, name, claimDay, limits) {
  if (typeof item !== 'object' || item === null) {
    throw new Error(`${name} must be an object with date, category, amount, currency and receipt.`);
  }
  const { date, category, amount, currency, receipt } = item;
  const age = claimDay - dayNumber(date, `${name}: the date`);
  if (age < 0) throw new Error(`${name} is dated ${date}, which is after the claim.`);
  if (typeof amount !== 'number' || amount <= 0 || amount > LARGEST_AMOUNT) {
    throw new Error(`${name}: the amount must be a number above 0, and at most ${LARGEST_AMOUNT}.`);
  }
  if (typeof receipt !== 'boolean') throw new Error(`${name}: receipt must be true or false.`);
  const limit = lookUp(limits.daily_limit_usd, category, `${name}: the category`);
  const cents = Math.round(amount * lookUp(limits.usd_per_unit, currency, `${name}: the currency`) * 100);
  return {
    label: `${name} (${category}, ${date}, ${dollars(cents)})`,
    allowance: `${category} ${date}`,
    limitCents: (limit ?? Infinity) * 100,
    age,
    cents,
    receipt,
  };
}

/**
 * @param {{ employee: string, submitted_on: string, items: (Item | null)[] }} state
 * @param {Record<string, string>} assets
 */
function priceClaim({ employee, submitted_on, items }, assets) {
  findEmployee(assets, employee);
  if (items.length === 0) throw new Error('The claim has no items.');
  const limits = readLimits(assets);
  const claimDay = dayNumber(submitted_on, 'submitted_on');

  /** @type {Map<string, number>} */
  const used = new Map();
  const deductions = [];
  const missing_receipts = [];
  let totalCents = 0;
  for (const [index, item] of items.entries()) {
    const { label, allowance, limitCents, age, cents, receipt } = readItem(item, `Item ${index + 1}`, claimDay, limits);
    if (limitCents === 0) deductions.push(`${label} is of a kind that is never reimbursed.`);
    else if (age > limits.oldest_item_days) deductions.push(`${label} is over ${limits.oldest_item_days} days old.`);
    else {
      const spent = used.get(allowance) ?? 0;
      const allowed = Math.min(cents, limitCents - spent);
      used.set(allowance, spent + allowed);
      totalCents += allowed;
      if (allowed < cents) {
        deductions.push(`${label} is cut to ${dollars(allowed)} by the daily limit of ${dollars(limitCents)}.`);
      }
      if (allowed > 0 && !receipt && cents > limits.receipt_over_usd * 100) missing_receipts.push(label);
    }
  }

  const digest = createHash('sha256').update(setting('AIP_RUN_ID')).digest('hex');
  const paperwork = missing_receipts.length > 0 ? 'needs_receipts' : 'complete';
  return {
    claim_id: `EXP-${digest.slice(0, 10).toUpperCase()}`,
    eligible_usd: totalCents / 100,
    deductions,
    missing_receipts,
    standing: totalCents > 0 ? paperwork : 'nothing_eligible',
  };
}

await runStep(priceClaim);
