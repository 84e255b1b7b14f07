// Places a payment order, as a file in payments/ in the run's working folder.
import { createHash } from 'node:crypto';
import { recordOnce, runStep } from './step.mjs';
import { findEmployee } from './tables.mjs';

const FRIDAY = 5;

/** @param {Date} now */
function fridayAfter(now) {
  const day = new Date(now);
  day.setUTCDate(day.getUTCDate() + ((FRIDAY - day.getUTCDay() + 7) % 7 || 7));
  return day.toISOString().slice(0, 10);
}

/**
 * @param {{ employee: string, claim_id: string, eligible_usd: number }} state
 * @param {Record<string, string>} assets
 */
function pay({ employee, claim_id, eligible_usd }, assets) {
  const { cost_centre } = findEmployee(assets, employee);
  if (!(eligible_usd > 0)) throw new Error(`A payment must be above $0, and this one is ${eligible_usd}.`);

  // A fork of the run keeps the claim's id, so the payment's id comes from that: one claim never has two.
  const digest = createHash('sha256').update(claim_id).digest('hex');
  const { payment_id, pay_date } = recordOnce('payments', () => ({
    payment_id: `PAY-${digest.slice(0, 10).toUpperCase()}`,
    pay_date: fridayAfter(new Date()),
    claim_id,
    employee,
    cost_centre,
    amount_cents: Math.round(eligible_usd * 100),
  }));
  return { payment_id, pay_date };
}

await runStep(pay);
