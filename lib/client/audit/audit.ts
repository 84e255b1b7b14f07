import { createWriteStream, renameSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { quote } from '../../format/wording.ts';
import { makeFolder } from '../../host/files.ts';
import type { AuditKey } from '../../protocol/evidence/audit.ts';
import type { Connection } from '../connection.ts';
import { AipError, NotFound, ServerError } from '../errors.ts';
import { RUN_ID, RunFile, runFilePath } from '../runs/run-file.ts';
import type { AuditReport, ExportReport } from './report.ts';

export interface ExportOptions {
  /** The file to write. */
  out: string;
  /** Without either, every run is exported. */
  runs?: readonly string[];
  name?: string;
}

export interface VerifyOptions {
  /** The server's public key, from a source that you trust. Without it, anyone could have signed. */
  key?: string;
  /** An earlier export, none of which may have changed since. */
  against?: string;
}

/** Signed exports, and the checks on them. */
export class AuditClient {
  readonly #connection: Connection;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  async key(): Promise<AuditKey> {
    return this.#connection.http().json('GET', '/audit/key');
  }

  /** The file appears only once all of it has arrived. */
  async export({ out, runs, name }: ExportOptions): Promise<{ file: string; bytes: number }> {
    if (runs?.length === 0 || name === '') throw new AipError('invalid_request', 'There is nothing to export.');
    if (statSync(out, { throwIfNoEntry: false }))
      throw new AipError('conflict', `${out} exists, and is left as it is: an earlier export is evidence.`);
    const { EXPORT_MEDIA_TYPE, MOST_RUNS_NAMED } = await import('../../protocol/evidence/audit.ts');
    if (runs && runs.length > MOST_RUNS_NAMED)
      throw new AipError(
        'limit_exceeded',
        `An export takes at most ${MOST_RUNS_NAMED} run ids. Export by name instead.`,
      );
    const http = this.#connection.http();
    makeFolder(path.dirname(out));
    const draft = `${out}.${process.pid}.part`;
    try {
      await http.bytes('/audit/export', {
        query: { name, runs: runs?.join(',') },
        async sink(body) {
          try {
            if (body.headers['content-type'] !== EXPORT_MEDIA_TYPE) throw new Error(`${http.server} sent no export`);
            await pipeline(body, createWriteStream(draft, { mode: 0o600 }));
          } catch (cause) {
            body.destroy();
            throw new ServerError(
              'export_failed',
              `${out} was not written: ${(cause as Error).message}.`,
              {},
              { cause },
            );
          }
        },
      });
      renameSync(draft, out);
    } finally {
      rmSync(draft, { force: true });
    }
    return { file: out, bytes: statSync(out).size };
  }

  /** Needs no server. */
  async verify(file: string, { key, against }: VerifyOptions = {}): Promise<ExportReport> {
    const [{ verifyExport }, { PUBLIC_KEY_PATTERN }] = await Promise.all([
      import('./verify-export.ts'),
      import('../../protocol/evidence/audit.ts'),
    ]);
    const trusted = key?.trim().toLowerCase();
    if (trusted !== undefined && !PUBLIC_KEY_PATTERN.test(trusted))
      throw new AipError('invalid_request', 'A public key is 64 hex digits, as `aip audit key` prints it.');
    return verifyExport(file, trusted, against);
  }

  /** `run` is an id or a run file. The run file is left as it is. */
  async verifyRun(run: string): Promise<AuditReport> {
    const handle = RunFile.read(RUN_ID.test(run) ? runFilePath(run, this.#connection.env) : run)?.handle;
    const { server, version, head } = handle ?? {};
    if (!handle || version === undefined || head === undefined)
      throw new NotFound('not_found', `This machine has no run file for ${quote(run)}, and so no head to compare.`);
    if (!server)
      throw new AipError('invalid_request', `Run ${handle.run_id} is of a folder, so no server has its log.`);
    const { verifyServedRun } = await import('./verify-run.ts');
    return verifyServedRun(this.#connection.httpTo(server), { ...handle, version, head });
  }
}
