import type { Entry } from '../../engine/events.ts';
import { revisionId } from '../../format/revision.ts';
import { type JsonObject, own } from '../../format/values.ts';
import type { Append, Receipt, RunRow } from '../store.ts';
import { int } from './graph.ts';

export const RUN_ROW = `run {run_id: run.id, .position, .name, .revision, .status, .started_at, .updated_at, .started_by,
  .delegated, .step, .awaiting, .steps, .version, .worker, .lease_expires}`;

export type StoredRun = Omit<RunRow, 'started_by'> & { started_by: string };

export const toRunRow = (run: StoredRun): RunRow => ({ ...run, started_by: JSON.parse(run.started_by) });

export const receiptId = (actorId: string, key: string): string => `${actorId} ${key}`;

export const receiptNode = (receipt: Receipt): object => ({
  ...receipt,
  id: receiptId(receipt.actor_id, receipt.key),
  from_version: int(receipt.from_version),
  to_version: int(receipt.to_version),
});

const isStepRun = ({ type }: Entry): boolean => type === 'step' || type === 'failure';

/** What a model answered, question by question. */
function answersOf(entry: Entry, stepKey: string): object[] {
  if (entry.type !== 'step' || entry.payload.kind !== 'decision') return [];
  const { attribution, result } = entry.payload;
  if (!attribution || attribution.resolver === 'manual') return [];
  const { resolver, model, reviewed, proposed, confidence } = attribution;
  return Object.entries(result.answers as JsonObject).map(([question, accepted]) => {
    const value = own(proposed ?? {}, question) ?? accepted;
    const said = {
      value: JSON.stringify(value),
      accepted: JSON.stringify(accepted),
      confidence: own(confidence ?? {}, question) ?? null,
    };
    return {
      key: `${stepKey}:${question}`,
      node: { question, resolver, model, reviewed, overridden: value !== accepted, ...said },
    };
  });
}

/** For those who query the graph. The server itself reads only `header`, `entry` and `hash`. */
function stepProperties(entry: Entry): object {
  if (entry.type === 'failure') {
    const { step_kind, input, failure } = entry.payload;
    return { kind: 'error', step_kind, input: JSON.stringify(input), result: JSON.stringify(failure) };
  }
  if (entry.type !== 'step') return {};
  const { kind, input, result, attribution, approval } = entry.payload;
  return {
    kind,
    input: JSON.stringify(input ?? result),
    result: JSON.stringify(result),
    resolver: attribution?.resolver,
    ...(approval && { approval: true, comment: approval.comment }),
  };
}

/** One call, as the parameter of the append query. */
export function appendParameter({ epoch, row, entries, sealed, tally, receipt }: Append): object {
  const skill = revisionId(row);
  const from = row.version - entries.length;
  const stepRuns = entries.filter(isStepRun);
  const last = entries.findLast((entry) => entry.type === 'step');
  let order = row.steps - stepRuns.length;

  const nodes = entries.map((entry, index) => {
    const { header, payload, hash } = sealed[index] as Append['sealed'][number];
    const { seq, step, type, actor } = entry;
    const stored = { run: int(row.position), seq: int(seq), step, actor: actor.name, header, entry: payload, hash };
    if (!isStepRun(entry)) return { node: { ...stored, type }, at: entry.at };
    const key = `${skill}:${step}`;
    return {
      node: { ...stored, order: int(order++), ...stepProperties(entry) },
      at: entry.at,
      key,
      answers: answersOf(entry, key),
    };
  });

  const created = from === 0 && {
    id: row.run_id,
    position: int(row.position),
    name: row.name,
    revision: row.revision,
    starter_id: row.started_by.id,
    started_by: JSON.stringify(row.started_by),
    delegated: row.delegated,
  };
  const awaitsScript = row.awaiting === 'claim' || row.awaiting === 'script';
  return {
    id: row.run_id,
    epoch: int(epoch),
    from: int(from),
    ...(created && { created, skill, started_at: row.started_at }),
    updated_at: row.updated_at,
    lease_expires: row.lease_expires,
    run: {
      version: int(row.version),
      status: row.status,
      standing: row.status === 'done' ? null : row.status,
      step: row.step,
      awaiting: row.awaiting,
      pause: JSON.stringify({
        kind: awaitsScript ? 'execute' : (row.awaiting ?? (row.status === 'done' ? 'done' : 'error')),
        step: row.step,
      }),
      steps: int(row.steps),
      worker: row.worker,
      counts: tally && JSON.stringify(tally.counts),
      wait_steps: tally && Object.keys(tally.waits),
      wait_ms: tally && Object.values(tally.waits),
      ...(last && { after: last.step }),
      ...(last?.payload.kind === 'end' && { state: JSON.stringify(last.payload.result) }),
      ...(stepRuns.length > 0 && { last_step_seq: int(stepRuns.at(-1)?.seq ?? 0) }),
    },
    steps: nodes.filter((each) => 'key' in each),
    others: nodes.filter((each) => !('key' in each)),
    receipts: receipt ? [receiptNode(receipt)] : [],
  };
}
