import { setMaxListeners } from 'node:events';
import { realpathSync } from 'node:fs';
import path from 'node:path';
import { sha256 } from '../../host/crypto.ts';
import { aipHome } from '../../host/paths.ts';
import type { ProcedureInfo } from '../../protocol/catalog/catalog.ts';
import type { Connection } from '../connection.ts';
import type { ResumeOptions } from '../driver/options.ts';
import { AipError, type ErrorOutcome, NotFound, RunError } from '../errors.ts';
import type { RunOutcome } from '../runs/outcomes.ts';
import type { Handle } from '../runs/run-file.ts';
import { Runner, type RunOptions } from '../runs/runner.ts';
import { Journal } from './journal.ts';
import { limitCalls } from './limit-calls.ts';
import { readBatch } from './read-batch.ts';
import { badBatch, type Row } from './row.ts';

/** What `aip run` prints, with the row's number, counted from 1. */
export type RowResult = { row: number } & (RunOutcome | ErrorOutcome);

export interface BatchTally {
  rows: number;
  done: number;
  paused: number;
  failed: number;
}

export interface BatchOptions extends Pick<RunOptions, 'workdir' | 'delegate' | 'agent'> {
  /** Scripts and model calls at once; 8 by default. */
  concurrency?: number;
  /** Run every row, even those that were run before. */
  fresh?: boolean;
  /** Run again the scripts that failed when the batch was last run. */
  retryFailed?: boolean;
  /** Start no more rows, and return when those under way have stopped. */
  signal?: AbortSignal;
  /** Stop those too. */
  interrupt?: AbortSignal;
  onBegin?(plan: { rows: number; startedBefore: number; unusedColumns: string[] }): void;
  /** Called as a row starts to wait for a script that an earlier process was running. */
  onHeld?(): void;
  /** Called in the order of the file. */
  onResult?(result: RowResult): void;
  /** Called as each row stops. */
  onProgress?(tally: BatchTally): void;
}

/** A row is known by its input, so it keeps its run when the file is sorted, mended or added to. Equal rows are numbered. */
function rowKeys(rows: readonly Row[]): string[] {
  const seen = new Map<string, number>();
  return rows.map((row) => {
    if (row instanceof AipError) return '';
    const hash = sha256(JSON.stringify(Object.entries(row).sort(([a], [b]) => (a < b ? -1 : 1)))).slice(0, 32);
    seen.set(hash, (seen.get(hash) ?? 0) + 1);
    return `${hash}-${seen.get(hash)}`;
  });
}

/** Runs a procedure over the rows of a file. The same procedure and file again go on where they were left. */
export class Batch {
  readonly #connection: Connection;
  readonly #runner: Runner;
  readonly #options: BatchOptions;
  readonly #concurrency: number;

  constructor(connection: Connection, options: BatchOptions) {
    this.#connection = connection;
    this.#concurrency = options.concurrency ?? 8;
    const models = limitCalls(connection.models, this.#concurrency);
    this.#runner = new Runner(connection, { ...connection.environment, models });
    this.#options = options;
  }

  async run(target: string, procedure: ProcedureInfo, file: string): Promise<BatchTally> {
    const { onBegin, workdir, delegate, agent, interrupt: signal, retryFailed: retry = false } = this.#options;
    // Spare rows keep the model busy while others are recorded. A script cannot wait its turn, since it holds a lease.
    const spare = Object.values(procedure.steps).includes('execution') ? 0 : this.#concurrency - 1;
    const driving = { agent, signal };
    const { rows, unusedColumns } = await readBatch(file, procedure.start.inputs ?? {});
    const start = await this.#runner.prepare(target, { workdir, delegate });
    const keys = rowKeys(rows);
    if (signal) setMaxListeners(0, signal);
    const journal = new Journal(this.#journalFile(target, file));
    try {
      const startedBefore = await this.#reconcile(journal, keys, file);
      onBegin?.({ rows: rows.length, startedBefore, unusedColumns });
      return await this.#runRows(rows, this.#concurrency + spare, (input, at) => {
        const key = keys[at] as string;
        const earlier = journal.runs.get(key);
        if (earlier) return this.#resumeRow(earlier, { ...driving, retry });
        return start(input, { ...driving, onStart: (run) => journal.add(key, run) }, `${journal.id}-${key}`);
      });
    } finally {
      journal.close();
    }
  }

  #journalFile(target: string, file: string): string {
    const { env, settings } = this.#connection;
    const procedure = this.#connection.isFolder(target) ? [realpathSync(target)] : [settings.server, target];
    const name = sha256(JSON.stringify([...procedure, path.resolve(file)])).slice(0, 32);
    return path.join(aipHome(env), 'batches', `${name}.jsonl`);
  }

  /** Gives the number of rows that have a run already. The journal is emptied only for a file of other work. */
  async #reconcile(journal: Journal, keys: readonly string[], file: string): Promise<number> {
    if (this.#options.fresh) journal.clear();
    const present = new Set(keys);
    const gone = [...journal.runs].filter(([key]) => !present.has(key)).map(([, run]) => run);
    const kept = journal.runs.size - gone.length;
    // A row that cannot be read today may be one that was run.
    const unread = keys.filter((key) => key === '').length;
    if (gone.length <= unread || unread === keys.length) return kept;
    if (kept === 0) journal.clear();
    else if (!(await this.#haveFailed(gone, gone.length - unread))) {
      throw badBatch(
        `${file} has changed since it was last run: ${gone.length} of those rows are gone and ${kept} remain, which may be the same work or new work. To run every row, add --fresh. To run only some, put them in another file.`,
      );
    }
    return kept;
  }

  /** Whether that many of the runs stand at a failure. To mend or remove such a row does not make the file new work. */
  async #haveFailed(runs: readonly Handle[], least: number): Promise<boolean> {
    let others = runs.length - least;
    for (const { run_id } of runs) {
      const failed = await this.#runner.look(run_id, {}).then(
        () => false,
        (error) => {
          // A server that cannot be asked says nothing of the file, and `--fresh` would be bad advice.
          if (error instanceof RunError || error instanceof NotFound) return error instanceof RunError;
          throw error;
        },
      );
      if (!failed && --others < 0) return false;
    }
    return true;
  }

  /** A killed batch leaves leases behind. Until one lapses its row looks paused, though nobody will take it further. */
  async #resumeRow(run: Handle, options: ResumeOptions): Promise<RunOutcome> {
    const { signal, onHeld } = this.#options;
    const outcome = await this.#runner.resumeFromHandle(run, options);
    if (outcome.paused !== 'waiting' || outcome.delegated || !outcome.claimed_by) return outcome;
    onHeld?.();
    await this.#runner.look(run.run_id, { wait: true, signal });
    return signal?.aborted ? outcome : this.#resumeRow(run, options);
  }

  async #runRows(
    rows: readonly Row[],
    lanes: number,
    run: (input: object, at: number) => Promise<RunOutcome>,
  ): Promise<BatchTally> {
    const { signal, interrupt, onResult, onProgress } = this.#options;
    const tally = { rows: rows.length, done: 0, paused: 0, failed: 0 };
    const unsent = new Map<number, RowResult>();
    const queue = rows.entries();
    let sent = 0;

    const lane = async (): Promise<void> => {
      for (const [at, row] of queue) {
        if (signal?.aborted || interrupt?.aborted) return;
        const outcome = row instanceof AipError ? row.toJSON() : await run(row, at).catch(errorOutcome);
        tally['error' in outcome ? 'failed' : outcome.done ? 'done' : 'paused']++;
        unsent.set(at, { row: at + 1, ...outcome });
        for (; unsent.has(sent); unsent.delete(sent++)) onResult?.(unsent.get(sent) as RowResult);
        onProgress?.({ ...tally });
      }
    };
    await Promise.all(Array.from({ length: Math.min(lanes, rows.length) }, lane));
    return tally;
  }
}

const errorOutcome = (error: Error): ErrorOutcome =>
  (error instanceof AipError ? error : new AipError('internal', error.message)).toJSON();
