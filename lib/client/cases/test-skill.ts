import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { Entry } from '../../engine/log/events.ts';
import { readStepTimeout } from '../../engine/step-timeout.ts';
import { branchTaken } from '../../engine/steps/router.ts';
import { formatIssue } from '../../format/issues.ts';
import { getExits } from '../../format/steps.ts';
import type { JsonObject } from '../../format/values.ts';
import type { Environment } from '../driver/options.ts';
import { AipError, NotFound } from '../errors.ts';
import { runScript } from '../scripts/run-script.ts';
import { loadSkill, type Skill } from '../skills/folder.ts';
import { playCase, type Stage } from './play-case.ts';
import { type Case, isCaseFile, readCases } from './read-cases.ts';

export interface CaseResult {
  file: string;
  name: string;
  passed: boolean;
  faults: string[];
}

export interface TestReport {
  passed: number;
  failed: number;
  cases: CaseResult[];
  branches: number;
  /** The branches that no passing case takes. */
  untaken: { router: string; value: string; to: string }[];
}

export interface TestOptions {
  onCase?(result: CaseResult): void;
  /** Stops the script that is running, and the cases after it. */
  signal?: AbortSignal;
}

function loadCases(dir: string, { procedure, files }: Skill): Case[] {
  const read = files
    .filter((file) => isCaseFile(file.path))
    .sort((a, b) => a.path.localeCompare(b.path, 'en'))
    .map((file) => readCases(procedure, file));
  const issues = read.flatMap((each) => each.issues).map((issue) => ({ ...issue, path: path.join(dir, issue.path) }));
  if (issues.length > 0) {
    const message = ['The cases cannot be read.', ...issues.map(formatIssue)].join('\n');
    throw new AipError('invalid_case', message, { issues: issues as unknown as JsonObject[] });
  }
  const cases = read.flatMap((each) => each.cases);
  if (cases.length > 0) return cases;
  const place = path.join(dir, 'tests');
  throw new NotFound(
    'not_found',
    `${place} has no case. Write one as a .yaml file, or with \`aip test --from-run ID\`.`,
  );
}

const branchesIn = (log: readonly Entry[]): string[] =>
  log.flatMap(({ type, step, payload }) => {
    const branch = type === 'step' ? branchTaken(payload) : undefined;
    return branch === undefined ? [] : [`${step} ${branch}`];
  });

/** Runs each case in a working folder of its own, which is then removed. Nothing is recorded anywhere. */
export async function testSkill(dir: string, around: Environment, options: TestOptions): Promise<TestReport> {
  const skill = loadSkill(dir);
  const { procedure, revision } = skill;
  const { env, secrets, models } = around;
  const { onCase, signal = new AbortController().signal } = options;
  const defaultTimeout = readStepTimeout(env.AIP_STEP_TIMEOUT);
  const [cases, taken] = [[] as CaseResult[], new Set<string>()];

  for (const testCase of loadCases(dir, skill)) {
    if (signal.aborted) throw new AipError('interrupted', 'The tests were stopped.');
    const workdir = mkdtempSync(path.join(tmpdir(), 'aip-test-'));
    const job = {
      skillDir: async () => skill.dir,
      workdir,
      env,
      secrets,
      withheld: models.keyVariables(undefined),
      signal,
    };
    const stage: Stage = {
      procedure,
      revision,
      defaultTimeout,
      runScript: (pause) => runScript({ ...job, pause, runId: pause.run_id }),
    };
    const { log, faults } = await playCase(stage, testCase).finally(() =>
      rmSync(workdir, { recursive: true, force: true }),
    );
    const result = { file: testCase.file, name: testCase.name, passed: faults.length === 0, faults };
    if (result.passed) for (const branch of branchesIn(log)) taken.add(branch);
    cases.push(result);
    onCase?.(result);
  }

  const branches = procedure.definition.steps.flatMap((step) =>
    getExits(step).flatMap(({ value, to }) => (value === null ? [] : [{ router: step.name, value, to }])),
  );
  const passed = cases.filter((result) => result.passed).length;
  const untaken = branches.filter(({ router, value }) => !taken.has(`${router} ${value}`));
  return { passed, failed: cases.length - passed, cases, branches: branches.length, untaken };
}
