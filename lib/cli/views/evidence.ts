import type { AuditReport, CaseResult, ExportReport, TestReport } from '../../client/index.ts';
import { withCommas } from '../../format/limits.ts';
import type { ReplayReport } from '../../protocol/evidence/replay.ts';
import { groupChanges } from '../../protocol/evidence/replay-groups.ts';
import type { Calibration, ThresholdOption } from '../../protocol/governance/calibration.ts';
import { distinctOptions } from '../../protocol/governance/distinct-options.ts';
import { indent, oneLine, paint, plain, table } from '../output.ts';

const RUNS_SHOWN = 2;

const counted = (count: number, one: string, many = `${one}s`): string =>
  `${withCommas(count)} ${count === 1 ? one : many}`;
const percent = (rate: number): string => `${(rate * 100).toFixed(1)}%`;

export function replayView(report: ReplayReport): string {
  const { runs, same, diverged, undetermined } = report;
  if (runs === 0) return 'There are no recorded runs to replay.';
  const summary = `${counted(runs, 'run')}: ${withCommas(same)} same, ${withCommas(diverged)} diverged, ${withCommas(undetermined)} undetermined`;
  const rows = groupChanges(report).map(({ outcome, step, was, now, run_ids }) => [
    withCommas(run_ids.length),
    outcome,
    step,
    outcome === 'diverged' ? `${was} → ${now}` : now,
    run_ids.slice(0, RUNS_SHOWN).join(' ') + (run_ids.length > RUNS_SHOWN ? ' …' : ''),
  ]);
  return rows.length === 0 ? summary : `${summary}\n\n${table(['RUNS', 'OUTCOME', 'STEP', 'CHANGE', 'NEWEST'], rows)}`;
}

export const caseView = ({ file, name, passed, faults }: CaseResult): string =>
  [
    `${passed ? paint('green', 'pass') : paint('red', 'FAIL')}  ${oneLine(name)} ${paint('dim', `(${oneLine(file)})`)}`,
    ...faults.map((fault) => indent(plain(fault), 6)),
  ].join('\n');

export const testSummary = ({ passed, failed, branches, untaken }: TestReport): string =>
  [
    `\n${passed} passed, ${failed} failed. ${branches - untaken.length} of ${counted(branches, 'branch', 'branches')} taken.`,
    ...untaken.map(({ router, value, to }) => `No passing case takes ${router}: ${oneLine(value)} → ${to}`),
  ].join('\n');

export function auditView(report: AuditReport | ExportReport): string {
  const checked = `${counted(report.runs, 'run')}, ${counted(report.entries, 'entry', 'entries')}`;
  if (!report.ok) {
    const faults = report.faults.map(({ run_id, entry, message }) =>
      oneLine(`${run_id === null ? 'The export' : `Run ${run_id}, entry ${entry}`}: ${message}`, 1_000),
    );
    return [`${paint('red', 'FAILED')}: ${checked}`, ...faults].join('\n');
  }
  const ok = `${paint('green', 'VERIFIED')}: ${checked}`;
  if (!('public_key' in report)) return `${ok}. The server's log holds every head that this machine saw.`;
  return [
    `${ok}, exported ${oneLine(report.exported_at ?? '')}, signed by ${report.public_key}`,
    ...describeCoverage(report),
  ].join('\n');
}

/** Whoever made an export chose what it holds, so a verdict says how far it goes. */
function describeCoverage({ name, chosen, against, forks_without_parent, key_checked }: ExportReport): string[] {
  const scope = chosen ? 'chosen runs only' : name === null ? 'every run' : `the runs of ${oneLine(name)} only`;
  return [
    `It is an export of ${scope}.`,
    against &&
      `Compared with the earlier export: ${withCommas(against.compared)} of its ${counted(against.runs, 'run')}.`,
    forks_without_parent > 0 &&
      `It lacks the parent of ${counted(forks_without_parent, 'fork')}, so what is inherited could not be compared.`,
    !key_checked && "That key is the file's own word. To prove who signed, give the server's with --key.",
  ].filter((line) => typeof line === 'string');
}

function describeErrors({ passed, unchecked, errors, error_rate, interval }: ThresholdOption): string {
  if (passed === 0) return '0';
  if (error_rate !== null && interval)
    return `${errors} = ${percent(error_rate)} (${interval.map(percent).join(' to ')})`;
  return unchecked === passed ? 'no evidence' : `${errors}, and no evidence on ${withCommas(unchecked)}`;
}

export function calibrationView(row: Calibration): string {
  const { name, step, question, model, threshold, answers, bins, suggestion } = row;
  const overridden = ({ reviewed, overridden }: Calibration['people']): string =>
    reviewed ? `${overridden} of ${reviewed}` : '';
  const seen = bins
    .filter((bin) => bin.answers > 0)
    .map((bin) => [
      `${bin.from.toFixed(2)}–${bin.to.toFixed(2)}`,
      withCommas(bin.answers),
      overridden(bin.people),
      overridden(bin.agents),
    ]);
  const costs = distinctOptions(row).map((option) => [
    `${option.threshold}${option.threshold === threshold ? ' (now)' : ''}${option.threshold === suggestion?.threshold ? ' (suggested)' : ''}`,
    withCommas(option.reviews),
    withCommas(option.passed),
    describeErrors(option),
  ]);
  return [
    paint('bold', oneLine(`${name} · ${step} · ${question} · ${model}: ${counted(answers, 'answer')}`, 400)),
    indent(table(['CONFIDENCE', 'ANSWERS', 'PEOPLE OVERRODE', 'AGENTS OVERRODE'], seen)),
    indent(table(['THRESHOLD', 'REVIEWS', 'PASSED', 'ERRORS PASSED, ESTIMATED'], costs)),
    indent(row.note),
  ].join('\n\n');
}
