import type { JsonObject } from '../../format/values.ts';

/** A made-up case for one of the examples. */
export interface Scenario {
  name: string;
  /** How common it is. */
  weight: number;
  input: JsonObject;
  /** The right answer to each pause, in order. */
  answers: JsonObject[];
}

const billing = (weight: number, message: string, reply?: string, isBilling = true): Scenario => ({
  name: 'billing-support',
  weight,
  input: { message },
  answers: [{ billing: isBilling, tone: reply ? 'calm' : 'angry' }, ...(reply ? [{ reply }] : [])],
});

const incident = (weight: number, service: string, alert: string, severity: number, rest: JsonObject[]): Scenario => ({
  name: 'incident-response',
  weight,
  input: { service, alert },
  answers: [{ severity, data_at_risk: false }, ...rest],
});

const expense = (
  weight: number,
  employee: string,
  purpose: string,
  items: [string, number, boolean?][],
  answers: JsonObject[],
): Scenario => ({
  name: 'expense-approval',
  weight,
  input: {
    employee,
    purpose,
    submitted_on: '2026-03-16',
    items: items.map(([category, amount, receipt = true]) => ({
      date: '2026-03-09',
      category,
      amount,
      currency: 'USD',
      receipt,
    })),
  },
  answers,
});

const DOWN = { error_percent: 18, p95_ms: 2_400 };
const WELL = { error_percent: 0.1, p95_ms: 210 };
const PAGED = { acknowledged_by: 'the on-call engineer' };
const ROUTINE = { for_work: true, risk: 0 };
const APPROVED = { manager_approved: true, manager_comment: 'Agreed before the trip.' };
const PAID = { confirmation: 'Your claim is approved, and goes out with the next payment run.' };

export const SCENARIOS: readonly Scenario[] = [
  billing(6, 'I was charged twice this month and I am furious. Fix it or I cancel.'),
  billing(3, 'Third email about the same invoice. If nobody answers today I am calling my bank.'),
  billing(
    8,
    'Could you tell me whether my March invoice was a duplicate?',
    'If it was, all of it comes back. Which invoice number is it?',
  ),
  billing(
    6,
    'I forgot to cancel before the renewal last week. Is a refund possible?',
    'Yes, if you have not used the product since it renewed.',
  ),
  billing(
    4,
    'My card expired and the payment failed. Will I lose access?',
    'No. We try again after 3 and 7 days, and your account stays open.',
  ),
  billing(
    2,
    'How do I export my reports as CSV?',
    'Product support can help with that, and I have passed it on.',
    false,
  ),
  incident(3, 'checkout', 'Card payments are timing out for one request in ten', 2, [
    DOWN,
    WELL,
    { summary: 'Recovered on the standby card processor.' },
  ]),
  incident(3, 'search', 'p95 latency has been over 2 s for ten minutes', 1, [
    WELL,
    { summary: 'Recovered after the first mitigation.' },
  ]),
  incident(2, 'search', 'A third of queries return errors', 2, [
    DOWN,
    DOWN,
    DOWN,
    PAGED,
    { summary: 'Three mitigations failed, and the owners took over.' },
  ]),
  incident(2, 'notifications', 'One of three senders restarted, and the others took its load', 0, [
    { summary: 'No user was affected.' },
  ]),
  incident(1, 'payroll', 'The nightly export did not start', 1, []),
  expense(
    4,
    'E-1002',
    'Site visit to commission the new line',
    [
      ['travel', 64],
      ['meals', 22],
    ],
    [ROUTINE, PAID],
  ),
  expense(
    4,
    'E-1001',
    'Two days at the spring trade fair',
    [
      ['travel', 410],
      ['lodging', 180],
      ['meals', 48, false],
    ],
    [{ receipts_provided: true }, ROUTINE, APPROVED, PAID],
  ),
  expense(
    2,
    'E-2002',
    'Flights to the supplier audit',
    [['travel', 2_650]],
    [ROUTINE, APPROVED, { finance_approved: true, finance_comment: 'Within the audit budget.' }, PAID],
  ),
  expense(
    1,
    'E-1001',
    'Miscellaneous',
    [['supplies', 300]],
    [
      { for_work: false, risk: 1 },
      { ground: 'purpose' },
      { explanation: 'The claim does not say what work the supplies were for.' },
    ],
  ),
  expense(
    1,
    'E-1002',
    'Parking at a customer site',
    [['fines', 60]],
    [{ ground: 'ineligible' }, { explanation: 'The policy does not repay fines.' }],
  ),
];
