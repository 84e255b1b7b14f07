import { isDeepStrictEqual } from 'node:util';
import type { SealedEntry } from '../../engine/log/chain.ts';
import { type LogFault, verifyLog } from '../../engine/verify.ts';
import type { SkillFile } from '../../format/files.ts';
import { formatIssue, isError } from '../../format/issues.ts';
import type { Procedure } from '../../format/procedure.ts';
import { buildManifest, hashManifest, revisionId } from '../../format/revision.ts';
import { validateSkill } from '../../format/validate.ts';
import { sha256 } from '../../host/crypto.ts';
import { skillFile } from '../../host/upload.ts';
import type { LineOf } from '../../protocol/evidence/audit.ts';
import { summarizeRun } from '../../protocol/runs/record.ts';
import { AipError } from '../errors.ts';
import { EarlierExport } from './earlier-export.ts';
import { type FileLine, readExport } from './export-file.ts';
import { Forks } from './forks.ts';
import { type AuditFault, type ExportReport, MOST_FAULTS } from './report.ts';

/** A revision's procedure, made from its files and nothing else; or why that cannot be done. */
export function procedureIn(ref: { name: string; revision: string }, files: readonly SkillFile[]): Procedure | string {
  if (hashManifest(buildManifest(files, sha256), sha256) !== ref.revision)
    return `The files of ${revisionId(ref)} do not have that hash: they were changed.`;
  const { procedure, issues } = validateSkill({ name: ref.name, files, directories: ['source'] }, sha256);
  return procedure ?? `${revisionId(ref)} is not a valid skill. ${issues.filter(isError).map(formatIssue)[0]}`;
}

/** Takes an export's lines in order, and holds one run's log at a time. */
class Verifier {
  readonly report: ExportReport;
  readonly #earlier: EarlierExport | undefined;
  readonly #procedures = new Map<string, Procedure | string>();
  readonly #forks = new Forks();
  #header: LineOf<'export'> | undefined;
  #open: { line: LineOf<'run'>; log: SealedEntry[] } | undefined;
  #nextAdmin: number | undefined;

  constructor(key_checked: boolean, earlier?: EarlierExport) {
    this.report = {
      ok: true,
      runs: 0,
      entries: 0,
      public_key: null,
      key_checked,
      exported_at: null,
      name: null,
      chosen: false,
      forks_without_parent: 0,
      against: earlier?.tally ?? null,
      faults: [],
    };
    this.#earlier = earlier;
  }

  take(line: FileLine): void {
    if (line.type === 'entry' && this.#open) this.#open.log.push(line);
    else if (line.type === 'entry') this.#fail('An entry stands outside any run.');
    else if (line.type === 'fault') this.#fail(line.message);
    else {
      this.#closeRun();
      if (line.type === 'export') this.#begin(line);
      else if (line.type === 'admin') this.#checkAdmin(line);
      else if (line.type === 'run') this.#open = { line, log: [] };
      else this.#procedures.set(revisionId(line), procedureIn(line, line.files.map(skillFile)));
    }
  }

  async finish(file: string): Promise<ExportReport> {
    this.#closeRun();
    for await (const fault of this.#forks.faultsIn(file)) this.#note(fault);
    const orphans = this.#forks.orphans();
    this.report.forks_without_parent = orphans.length;
    // No run is ever deleted, and a fork has its parent's name.
    if (!this.report.chosen) for (const fault of orphans) this.#note(fault);
    if (this.#header?.admin_log === 'all' && this.#nextAdmin !== 0) this.#lacksAdmin();
    if (this.#header) for (const fault of this.#earlier?.missingFrom(this.#header) ?? []) this.#note(fault);
    return this.report;
  }

  #begin(header: LineOf<'export'>): void {
    if (this.#earlier && this.#earlier.at > header.at)
      throw new AipError('invalid_request', 'The export to compare with is the later of the two. Swap them.');
    this.#header = header;
    const { public_key, at, name, runs } = header;
    Object.assign(this.report, { public_key, exported_at: at, name, chosen: runs !== null });
  }

  #checkAdmin(line: LineOf<'admin'>): void {
    if (this.#header?.admin_log === 'all' && line.seq !== (this.#nextAdmin ?? line.seq)) this.#lacksAdmin();
    this.#nextAdmin = line.seq - 1;
    this.#note(this.#earlier?.checkAdmin(line));
  }

  #lacksAdmin(): void {
    this.#fail(`The administrative log lacks entry ${this.#nextAdmin ?? 1} where it is due.`);
  }

  #closeRun(): void {
    if (!this.#open) return;
    const { line, log } = this.#open;
    this.#open = undefined;
    this.report.runs++;
    this.report.entries += log.length;
    const fault = this.#faultIn(line, log);
    const rewritten = this.#earlier?.checkRun(line.run_id, log);
    this.#note(fault ? { run_id: line.run_id, ...fault } : rewritten);
  }

  #faultIn({ type: _, version, ...summary }: LineOf<'run'>, sealed: readonly SealedEntry[]): LogFault | undefined {
    const procedure = this.#procedures.get(revisionId(summary)) ?? `The export lacks ${revisionId(summary)}.`;
    if (typeof procedure === 'string') return { entry: 0, message: procedure };
    const verdict = verifyLog(procedure, { ...summary, id: summary.run_id }, sealed, sha256);
    if (verdict.fault) return verdict.fault;
    const { run, log } = verdict;
    if (log.length !== version)
      return {
        entry: Math.min(log.length, version),
        message: `The log has ${log.length} entries, and should have ${version}.`,
      };
    if (!isDeepStrictEqual(summarizeRun(procedure, run), summary))
      return { entry: version - 1, message: 'The run is listed otherwise than its log adds up to.' };

    if (run.parent) this.#forks.add(run, run.parent, log);
    return undefined;
  }

  #fail(message: string): void {
    this.#note({ run_id: null, entry: null, message });
  }

  #note(fault: AuditFault | undefined): void {
    if (!fault) return;
    this.report.ok = false;
    if (this.report.faults.length < MOST_FAULTS) this.report.faults.push(fault);
  }
}

export async function verifyExport(file: string, key?: string, against?: string): Promise<ExportReport> {
  const verifier = new Verifier(
    key !== undefined,
    against === undefined ? undefined : await EarlierExport.read(against, key),
  );
  for await (const line of readExport(file, key)) verifier.take(line);
  return verifier.finish(file);
}
