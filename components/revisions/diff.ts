import { SKILL_MD } from '@/lib/format/issues.ts';
import type { ProcedureInfo } from '@/lib/protocol/catalog/catalog.ts';
import { questionChoices } from '../forms/prompts.ts';
import { STEP_KINDS } from '../procedure/kinds.ts';
import { type StepView, stepNamed, stepViews } from '../procedure/steps.ts';

export type ChangeKind = 'added' | 'removed' | 'changed';

export interface Change {
  subject: string;
  was?: string;
  now?: string;
}

export interface StepChange {
  step: StepView;
  kind: ChangeKind;
  /** Empty unless it is `changed`. */
  changes: Change[];
}

export interface Diff {
  procedure: Change[];
  steps: StepChange[];
  files: { path: string; kind: ChangeKind }[];
}

/** All that something means, as named facts. Two revisions differ where their facts do, whatever the order. */
type Facts = (readonly [subject: string, value: string | null | undefined])[];

export const changeKind = ({ was, now }: Omit<Change, 'subject'>): ChangeKind =>
  was === undefined ? 'added' : now === undefined ? 'removed' : 'changed';

function changesBetween(before: Facts, after: Facts): Change[] {
  const [was, now] = [new Map(before), new Map(after)];
  return [...new Set([...now.keys(), ...was.keys()])]
    .map((subject) => ({ subject, was: was.get(subject) ?? undefined, now: now.get(subject) ?? undefined }))
    .filter((change) => change.was !== change.now);
}

const shortHash = ({ files }: ProcedureInfo, path: string): string | undefined =>
  files.find((file) => file.path === path)?.sha256.slice(0, 12);

const stepFacts = (info: ProcedureInfo, step: StepView): Facts => [
  ['Kind', step.kind],
  ['Approval', step.isApproval ? 'by a second person' : undefined],
  ['Branches on', step.branch_on],
  ...step.exits.map(({ when, to }) => [when === undefined ? 'Next step' : `Branch ${when}`, to] as const),
  ...step.questions.flatMap(
    (question): Facts => [
      [`Question ${question.name}`, question.type],
      [`Threshold of ${question.name}`, String(question.threshold)],
      [`Instructions of ${question.name}`, question.instructions],
      ...questionChoices(question).map(
        ({ label, detail }) => [`Answer ${label} to ${question.name}`, detail || 'allowed'] as const,
      ),
    ],
  ),
  ...Object.entries({ Input: step.inputs, Output: STEP_KINDS[step.kind].asksQuestions ? [] : step.outputs }).flatMap(
    ([side, fields]) =>
      fields.flatMap(
        ({ name, type, description }): Facts => [
          [`${side} ${name}`, type],
          [`Description of ${side.toLowerCase()} ${name}`, description],
        ],
      ),
  ),
  ...step.files.flatMap(
    ({ role, path, description }): Facts => [
      [`Content of ${role} ${path}`, shortHash(info, path)],
      [`Description of ${path}`, description],
    ],
  ),
  ['Command', step.command?.join(' ')],
  ['Timeout', step.timeout ? `${step.timeout} s` : undefined],
  ['Sees history', step.history ? 'yes' : undefined],
  ['Framing', step.framing === false ? 'off' : undefined],
  ['Description', step.description],
];

function procedureFacts(info: ProcedureInfo, namedFiles: ReadonlySet<string>): Facts {
  const { interpreter, packages = [], tools = [] } = info.requires ?? {};
  return [
    ['First step', info.start.step],
    ['Scripts and models', info.executor && 'on workers only'],
    ['Interpreter', interpreter && `${interpreter.name} ${interpreter.version ?? ''}`.trim()],
    ['Packages', packages.join(', ') || undefined],
    ['Tools', tools.join(', ') || undefined],
    // No step names them, but a script may import them.
    ...info.files
      .filter(({ path }) => !namedFiles.has(path))
      .map(({ path }) => [`Content of ${path}`, shortHash(info, path)] as const),
    ['Description', info.description],
    ['Purpose', info.purpose],
    ['Use it when', info.trigger_when.join('\n')],
    ['Do not use it when', info.do_not_use_when.join('\n') || undefined],
    ['Avoid', info.anti_patterns.join('\n') || undefined],
    ['Format', info.aip_version],
  ];
}

export function diffProcedures(before: ProcedureInfo, after: ProcedureInfo): Diff {
  const kept = stepViews(after).flatMap((step): StepChange[] => {
    const old = stepNamed(before, step.name);
    if (!old) return [{ step, kind: 'added', changes: [] }];
    const changes = changesBetween(stepFacts(before, old), stepFacts(after, step));
    return changes.length > 0 ? [{ step, kind: 'changed', changes }] : [];
  });
  const removed = stepViews(before).filter(({ name }) => !stepNamed(after, name));
  const namedFiles = new Set([SKILL_MD, ...[...before.resources, ...after.resources].map(({ path }) => path)]);
  const hashes = ({ files }: ProcedureInfo): Facts => files.map(({ path, sha256 }) => [path, sha256]);
  return {
    procedure: changesBetween(procedureFacts(before, namedFiles), procedureFacts(after, namedFiles)),
    steps: [...kept, ...removed.map((step): StepChange => ({ step, kind: 'removed', changes: [] }))],
    files: changesBetween(hashes(before), hashes(after)).map((change) => ({
      path: change.subject,
      kind: changeKind(change),
    })),
  };
}
