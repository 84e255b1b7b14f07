import { APPROVALS_KEY, approvalSteps, EXECUTOR_KEY, isForWorkers, type Metadata } from '../controls.ts';
import type { Finding } from '../issues.ts';
import type { Step } from '../schema.ts';
import { SPOT_CHECK_KEY } from '../spot-check.ts';
import { completedBy } from '../steps.ts';
import { isObject, type JsonObject } from '../values.ts';
import { hintsFrom, nearest, quote } from '../wording.ts';

const KEYS = [APPROVALS_KEY, EXECUTOR_KEY, SPOT_CHECK_KEY];

const fault = (message: string, ...at: string[]): Finding => ({ kind: 'invalid_metadata', at, message });

/** Other keys are free, so a control that is misspelt or misplaced would be off, and nobody told. */
function strayKeys(frontmatter: JsonObject, metadata: Metadata): Finding[] {
  const meant = (key: string): string | undefined => nearest(/^aip/i.test(key) ? key : '', KEYS);
  return [
    ...Object.keys(frontmatter)
      .filter(meant)
      .map((key) => fault(`${quote(key)} has no effect here. Indent "${meant(key)}" under "metadata:".`, key)),
    ...Object.keys(metadata)
      .filter((key) => !KEYS.includes(key) && meant(key))
      .map((key) => fault(`${quote(key)} has no effect. Did you mean "${meant(key)}"?`, 'metadata', key)),
  ];
}

function approvalFaults(metadata: Metadata, steps: readonly Step[]): string[] {
  const named = approvalSteps(metadata);
  if (named.length === 0)
    return typeof metadata[APPROVALS_KEY] === 'string' ? ['no step. Name one, or remove the key.'] : [];
  const kinds = new Map(steps.map(({ name, kind }) => [name, kind]));
  const hint = hintsFrom(kinds.keys());
  return [...new Set(named)].flatMap((name) => {
    const kind = kinds.get(name);
    if (kind && completedBy({ kind }) === 'answer') return [];
    return kind
      ? [`${quote(name)}, whose kind is ${kind}. Only a decision or a client_task can be an approval.`]
      : [`${quote(name)}, which is no step.${hint(name)}`];
  });
}

/** `steps` is absent where the body could not be read. */
export function checkControls(frontmatter: JsonObject, steps: readonly Step[] | undefined): Finding[] {
  const metadata = isObject(frontmatter.metadata) ? frontmatter.metadata : {};
  const executor = metadata[EXECUTOR_KEY];
  const findings = strayKeys(frontmatter, metadata);
  if (typeof executor === 'string' && !isForWorkers(metadata))
    findings.push(
      fault(`"${EXECUTOR_KEY}" can only be "worker", and is ${quote(executor)}.`, 'metadata', EXECUTOR_KEY),
    );
  for (const named of steps ? approvalFaults(metadata, steps) : [])
    findings.push(fault(`"${APPROVALS_KEY}" names ${named}`, 'metadata', APPROVALS_KEY));
  return findings;
}
