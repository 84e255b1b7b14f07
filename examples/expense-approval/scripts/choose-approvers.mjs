import { runStep } from './step.mjs';
import { findEmployee, readLimits } from './tables.mjs';

/**
 * @param {{ employee: string, eligible_usd: number, risk: number }} state
 * @param {Record<string, string>} assets
 */
function chooseApprovers({ employee, eligible_usd, risk }, assets) {
  const limits = readLimits(assets);
  const { manager } = findEmployee(assets, employee);
  if (manager === employee) throw new Error(`${employee} is listed as their own manager, and cannot approve this.`);

  /** @param {import('./tables.mjs').ApprovalRule} rule */
  const applies = ({ over_usd, from_risk }) => eligible_usd > over_usd || risk >= from_risk;
  const needs_finance = applies(limits.finance);
  return {
    manager: `${manager} (${findEmployee(assets, manager).role})`,
    needs_manager: needs_finance || applies(limits.manager),
    needs_finance,
  };
}

await runStep(chooseApprovers);
