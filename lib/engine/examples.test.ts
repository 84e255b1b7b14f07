import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { EXAMPLES, readExample, sha256, valid } from '../format/testing/skills.ts';
import { validateSkill } from '../format/validate.ts';
import { Driver, REVIEWER } from './testing/driver.ts';

let workdir = '';
beforeEach(() => {
  workdir = mkdtempSync(join(tmpdir(), 'aip-example-'));
});
afterEach(() => rmSync(workdir, { recursive: true }));

const recordsIn = (folder) =>
  readdirSync(join(workdir, folder)).map((name) => JSON.parse(readFileSync(join(workdir, folder, name), 'utf8')));

function runScript(name, { script, command, stdin, run_id, step_key }) {
  const { status, stdout, stderr } = spawnSync(process.execPath, command.slice(1), {
    cwd: dirname(join(EXAMPLES, name, script)),
    env: { AIP_WORKDIR: workdir, AIP_RUN_ID: run_id, AIP_STEP_KEY: step_key },
    input: JSON.stringify(stdin),
    encoding: 'utf8',
  });
  return status === 0 ? { output: JSON.parse(stdout) } : { error: 'script_failed', stderr };
}

/** Gives each pause the next of `answers`. Every script is run twice, as a retry would, and must say the same. */
function play(name, input, answers) {
  const driver = new Driver(valid(validateSkill(readExample(name), sha256)), input);
  const unused = [...answers];
  while (driver.reply.paused) {
    const pause = driver.reply;
    if (pause.paused === 'execute') {
      const report = runScript(name, pause);
      expect(runScript(name, pause)).toEqual(report);
      driver.answer(report);
    } else if (pause.paused === 'waiting') {
      driver.send({ type: 'claim' });
    } else {
      expect(pause.task ?? '').not.toMatch(/\{[a-z]/);
      driver.answer(unused.shift(), {}, pause.approval && REVIEWER);
    }
  }
  expect(unused).toEqual([]);
  const path = driver.history.filter(({ kind }) => kind !== 'router').map(({ step }) => step);
  return { ...driver.reply, path, keys: Object.fromEntries(driver.run.state) };
}

describe('billing-support', () => {
  test('an angry customer gets one ticket, with no card number in it', () => {
    const message = 'Card 4111 1111 1111 1234 was charged twice and I am furious';
    const { state, keys } = play('billing-support', { message }, [{ billing: true, tone: 'angry' }]);
    expect(state).toEqual({ message });
    expect(keys.queue).toBe('tier2');
    expect(recordsIn('tickets')).toMatchObject([
      { ticket_id: keys.ticket_id, priority: 'high', message: 'Card **** 1234 was charged twice and I am furious' },
    ]);
  });

  test('a calm one gets a reply', () => {
    const { path } = play('billing-support', { message: 'Was that a duplicate?' }, [
      { billing: true, tone: 'calm' },
      { reply: 'Yes.' },
    ]);
    expect(path).toEqual(['triage', 'reply', 'end']);
  });

  test('an empty message gets no ticket', () => {
    expect(play('billing-support', { message: ' ' }, [{ billing: true, tone: 'angry' }]).stderr).toContain(
      'message is empty',
    );
  });
});

describe('incident-response', () => {
  const rated = (severity, data_at_risk = false) => ({ severity, data_at_risk });
  const respond = (service, answers) => play('incident-response', { service, alert: 'Errors are up' }, answers);
  const DOWN = { error_percent: 40, p95_ms: 100 };
  const PAGED = [{ acknowledged_by: 'the owners' }, { summary: 'Paged.' }];

  test('tries the next mitigation until both measures are within their limits', () => {
    const measures = [
      { error_percent: 0.5, p95_ms: 801 },
      { error_percent: 0.5, p95_ms: 800 },
    ];
    const { keys } = respond('checkout', [rated(2), ...measures, { summary: 'Mended.' }]);
    expect(keys).toMatchObject({
      attempt: 2,
      mitigation: 'Switch to the standby card processor',
      verdict: 'recovered',
    });
  });

  test.each([
    ['search', 3],
    ['notifications', 2],
  ])('pages the owners of %s after %i attempts', (service, attempt) => {
    const { done, keys } = respond(service, [rated(1), ...Array(attempt).fill(DOWN), ...PAGED]);
    expect([done, keys]).toMatchObject([true, { attempt, verdict: 'exhausted' }]);
  });

  test.each([[rated(3)], [rated(0, true)]])('pages at once on %j', (rating) => {
    expect(respond('search', [rating, ...PAGED]).path).toEqual([
      'assess',
      'open-incident',
      'page-owners',
      'write-up',
      'end',
    ]);
  });

  test('only writes up a harmless alert', () => {
    expect(respond('search', [rated(0), { summary: 'Noted.' }]).path).toEqual([
      'assess',
      'open-incident',
      'write-up',
      'end',
    ]);
  });

  test('names the services that it knows', () => {
    expect(respond('mail', [rated(1)]).stderr).toContain('checkout, search, notifications');
  });
});

describe('expense-approval', () => {
  const item = (category, amount, rest = {}) => ({
    date: '2026-03-09',
    category,
    amount,
    currency: 'USD',
    receipt: true,
    ...rest,
  });
  const claim = (items, answers) =>
    play(
      'expense-approval',
      { employee: 'E-1001', purpose: 'A trade fair', submitted_on: '2026-03-16', items },
      answers,
    );
  const screened = (risk) => ({ for_work: true, risk });
  const MANAGER = { manager_approved: true, manager_comment: '' };
  const FINANCE = { finance_approved: true, finance_comment: '' };
  const CONFIRMED = { confirmation: 'Paid.' };
  const refused = (ground) => [{ ground }, { explanation: 'Declined.' }];

  test('converts, caps and strikes out items, then pays once', () => {
    const items = [
      item('lodging', 180, { currency: 'EUR' }),
      item('meals', 50),
      item('meals', 40, { receipt: false }),
      item('alcohol', 30),
      item('travel', 99, { date: '2025-12-15' }),
    ];
    const { state, keys } = claim(items, [{ receipts_provided: true }, screened(0), MANAGER, CONFIRMED]);
    expect(state).toMatchObject({
      eligible_usd: 269.4,
      deductions: [/cut to \$25\.00/, /never/, /90 days/].map((words) => expect.stringMatching(words)),
    });
    expect(recordsIn('payments')).toMatchObject([
      { payment_id: keys.payment_id, amount_cents: 26_940, cost_centre: 'sales' },
    ]);
    expect(new Date(keys.pay_date).getUTCDay()).toBe(5);
  });

  test("a fork's payment has the same id as its parent's", () => {
    const idOf = (run_id, claim_id) =>
      runScript('expense-approval', {
        script: 'scripts/pay.mjs',
        command: ['node', 'pay.mjs'],
        run_id,
        step_key: `${run_id}-6`,
        stdin: {
          state: { employee: 'E-1001', claim_id, eligible_usd: 30 },
          assets: { staff: readFileSync(join(EXAMPLES, 'expense-approval/assets/staff.json'), 'utf8') },
        },
      }).output.payment_id;
    expect(idOf('fork', 'EXP-1')).toBe(idOf('parent', 'EXP-1'));
    expect(idOf('other', 'EXP-2')).not.toBe(idOf('parent', 'EXP-1'));
  });

  test.each([
    [100, 0, []],
    [100, 1, [MANAGER]],
    [2_000.01, 0, [MANAGER, FINANCE]],
    [10, 2, [MANAGER, FINANCE]],
  ])('%d dollars at risk %i are paid after the approvals that they need', (amount, risk, approvals) => {
    expect(claim([item('travel', amount)], [screened(risk), ...approvals, CONFIRMED]).path).toContain('pay');
  });

  test.each([
    ['ineligible', item('fines', 60), []],
    ['receipts', item('travel', 60, { receipt: false }), [{ receipts_provided: false }]],
    ['purpose', item('travel', 60), [{ for_work: false, risk: 0 }]],
    ['approver', item('travel', 500), [screened(0), { ...MANAGER, manager_approved: false }]],
  ])('pays nothing when the ground is %s', (ground, claimed, answers) => {
    expect(claim([claimed], [...answers, ...refused(ground)]).done).toBe(true);
    expect(readdirSync(workdir)).toEqual([]);
  });

  test.each([
    [item('travel', '12'), 'Item 1: the amount'],
    [item('travel', 12, { date: '2026-02-30' }), 'Item 1: the date'],
    [item('yachts', 12), 'Item 1: the category'],
  ])('says what is wrong with %j', (claimed, says) => {
    expect(claim([claimed], []).stderr).toContain(says);
  });
});
