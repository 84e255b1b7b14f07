import type { SealedEntry } from '../../engine/log/chain.ts';
import { sha256 } from '../../host/crypto.ts';
import type { LineOf } from '../../protocol/evidence/audit.ts';
import { AipError } from '../errors.ts';
import { readExport } from './export-file.ts';
import type { AuditFault } from './report.ts';

/** Enough of each hash to point at the first entry that differs. The head is compared in full. */
const MARK_LENGTH = 8;

interface KnownRun {
  name: string;
  marks: string;
  head: string;
}

/** What an earlier export vouches for. A later one may add to it, and may change none of it. */
export class EarlierExport {
  readonly #runs = new Map<string, KnownRun>();
  readonly #admin = new Map<number, { hash: string; ofCatalog: boolean }>();
  readonly tally = { runs: 0, compared: 0 };
  at = '';

  static async read(file: string, trustedKey?: string): Promise<EarlierExport> {
    const earlier = new EarlierExport();
    let run: KnownRun | undefined;
    for await (const line of readExport(file, trustedKey)) {
      if (line.type === 'fault') throw new AipError('invalid_export', `${file} cannot be relied on. ${line.message}`);
      if (line.type === 'export') earlier.at = line.at;
      if (line.type === 'admin')
        earlier.#admin.set(line.seq, { hash: sha256(JSON.stringify(line)), ofCatalog: line.name !== null });
      if (line.type === 'run') {
        run = { name: line.name, marks: '', head: '' };
        earlier.#runs.set(line.run_id, run);
      }
      if (line.type === 'entry' && run) {
        run.marks += line.hash.slice(0, MARK_LENGTH);
        run.head = line.hash;
      }
    }
    earlier.tally.runs = earlier.#runs.size;
    return earlier;
  }

  checkAdmin(line: LineOf<'admin'>): AuditFault | undefined {
    const known = this.#admin.get(line.seq);
    this.#admin.delete(line.seq);
    if (!known || known.hash === sha256(JSON.stringify(line))) return undefined;
    const message = `Entry ${line.seq} of the administrative log is not as the earlier export has it.`;
    return { run_id: null, entry: null, message };
  }

  checkRun(run_id: string, log: readonly SealedEntry[]): AuditFault | undefined {
    const known = this.#runs.get(run_id);
    this.#runs.delete(run_id);
    if (!known) return undefined;
    this.tally.compared++;
    const last = known.marks.length / MARK_LENGTH - 1;
    if (last < 0 || log[last]?.hash === known.head) return undefined;
    let entry = 0;
    while (
      entry < last &&
      log[entry] &&
      known.marks.startsWith(log[entry]?.hash.slice(0, MARK_LENGTH) ?? '', entry * MARK_LENGTH)
    )
      entry++;
    const message = log[entry]
      ? 'It is not as the earlier export has it: the log was rewritten from here on.'
      : 'The earlier export has this entry, and it is gone.';
    return { run_id, entry, message };
  }

  /** What the later export should have held, going by what it was asked for, and did not. */
  *missingFrom({ name, runs, admin_log }: LineOf<'export'>): Generator<AuditFault> {
    for (const [run_id, run] of this.#runs) {
      if (runs ? runs.includes(run_id) : name === null || name === run.name)
        yield { run_id, entry: 0, message: 'The earlier export has this run, and it is gone.' };
    }
    for (const [seq, { ofCatalog }] of this.#admin) {
      if (ofCatalog || admin_log === 'all')
        yield { run_id: null, entry: null, message: `Entry ${seq} of the administrative log is gone.` };
    }
  }
}
