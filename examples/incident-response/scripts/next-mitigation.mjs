// A step cannot read what its own loop produced last time round, so attempts are counted in the incident's folder.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { readRunbook } from './runbook.mjs';
import { recordOnce, runStep, setting } from './step.mjs';

/** @param {string} folder */
function countRecords(folder) {
  const path = join(setting('AIP_WORKDIR'), folder);
  return existsSync(path) ? readdirSync(path).filter((name) => name.endsWith('.json')).length : 0;
}

/**
 * @param {{ service: string, incident_id: string }} state
 * @param {Record<string, string>} assets
 */
function nextMitigation({ service: name, incident_id }, assets) {
  if (!/^INC-[0-9A-F]+$/.test(incident_id)) throw new Error(`"${incident_id}" is not the id of an incident.`);
  const { runbook, service } = readRunbook(assets, name);
  const allowed = service.mitigations.slice(0, runbook.most_attempts);
  const folder = `incidents/${incident_id}/attempts`;

  return recordOnce(folder, () => {
    const attempt = countRecords(folder) + 1;
    const mitigation = allowed[attempt - 1];
    if (!mitigation) throw new Error(`${incident_id} has tried every mitigation for ${name}. Page ${service.owners}.`);
    return { attempt, attempts_left: allowed.length - attempt, mitigation };
  });
}

await runStep(nextMitigation);
