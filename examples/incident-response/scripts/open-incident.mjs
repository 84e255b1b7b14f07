import { createHash } from 'node:crypto';
import { readRunbook } from './runbook.mjs';
import { recordOnce, runStep, setting } from './step.mjs';

/**
 * @param {{ service: string, alert: string, severity: number, data_at_risk: boolean }} state
 * @param {Record<string, string>} assets
 */
function openIncident(state, assets) {
  const { runbook, service } = readRunbook(assets, state.service);
  if (state.alert.trim() === '') throw new Error('The alert is empty, so there is nothing to record.');
  const level = runbook.levels[state.data_at_risk ? runbook.data_at_risk_level : state.severity];
  if (!level) throw new Error(`The runbook has no severity level ${state.severity}.`);

  const digest = createHash('sha256').update(setting('AIP_STEP_KEY')).digest('hex');
  const incident_id = `INC-${digest.slice(0, 10).toUpperCase()}`;
  recordOnce(`incidents/${incident_id}`, () => ({ incident_id, opened_at: new Date().toISOString(), ...state }));
  return { incident_id, owners: service.owners, response: level.response, follow_up: level.follow_up };
}

await runStep(openIncident);
