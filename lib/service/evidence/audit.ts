import { createHash, type KeyObject } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Refusal } from '../../engine/refusal.ts';
import { revisionId } from '../../format/revision.ts';
import { quote } from '../../format/wording.ts';
import { publicKeyOf, signText } from '../../host/signing.ts';
import { uploadedFile } from '../../host/upload.ts';
import { authorize, isAllowed } from '../../protocol/access/authorize.ts';
import {
  type AuditKey,
  EXPORT_FORMAT,
  type ExportLine,
  type ExportQuery,
  type LineOf,
  signedText,
} from '../../protocol/evidence/audit.ts';
import { everyPage } from '../../protocol/paging.ts';
import type { RevisionRef, RunRow } from '../../store/store.ts';
import type { Caller } from '../access/caller.ts';
import { findName } from '../catalog/resolve.ts';
import { isoTime } from '../clock.ts';
import type { Dependencies } from '../dependencies.ts';
import { eachLog, type StoredRun, storedRun } from '../runs/logs.ts';
import { toSummary } from '../runs/rows.ts';

const ADMIN_ENTRIES_AT_ONCE = 500;
const CHUNK_LENGTH = 256 * 1024;

/** Signed exports. They hold what the store holds, sound or not: judging it is for whoever verifies. */
export class Audit {
  readonly #deps: Dependencies;
  readonly #key: () => KeyObject;

  constructor(deps: Dependencies, key: () => KeyObject) {
    this.#deps = deps;
    this.#key = key;
  }

  async key(caller: Caller): Promise<AuditKey> {
    authorize(caller, 'audit.read');
    return { public_key: publicKeyOf(this.#key()) };
  }

  /** Whatever can be refused is refused here. The rest is read only as fast as the caller takes it. */
  async export(caller: Caller, { name, runs }: ExportQuery): Promise<AsyncGenerator<Uint8Array>> {
    const { public_key } = await this.key(caller);
    const { store, directory, clock } = this.#deps;
    if (name !== undefined && runs) throw new Refusal('invalid_request', 'Give a name or run ids, and not both.');
    if (name !== undefined) await findName(directory, name);
    const batches = runs ? this.#named(await this.#rows(runs)) : eachLog(store, { name });
    const header: LineOf<'export'> = {
      type: 'export',
      format: EXPORT_FORMAT,
      at: isoTime(clock),
      by: caller.actor,
      public_key,
      name: name ?? null,
      runs: runs ?? null,
      admin_log: isAllowed(caller, 'access.manage') ? 'all' : 'catalog',
    };
    return this.#signed(this.#lines(header, batches));
  }

  async #rows(ids: readonly string[]): Promise<RunRow[]> {
    const rows: RunRow[] = [];
    for (const id of ids) {
      const row = await this.#deps.store.runs.row(id);
      if (!row) throw new Refusal('not_found', `There is no run ${quote(id)}.`);
      rows.push(row);
    }
    return rows.sort((a, b) => b.position - a.position);
  }

  async *#named(rows: readonly RunRow[]): AsyncGenerator<StoredRun[]> {
    for (const row of rows) yield [storedRun(this.#deps.store, row)];
  }

  /** Runs come newest first, so the export ends however fast new ones are started. */
  async *#lines(header: LineOf<'export'>, batches: AsyncIterable<StoredRun[]>): AsyncGenerator<ExportLine[]> {
    const { store } = this.#deps;
    yield [header];
    for await (const entries of everyPage((cursor) => store.adminLog({ limit: ADMIN_ENTRIES_AT_ONCE, cursor }))) {
      const shown = entries.filter(({ name }) => name !== null || header.admin_log === 'all');
      yield shown.map((entry) => ({ type: 'admin', ...entry }));
    }
    const written = new Set<string>();
    for await (const batch of batches) {
      for (const { row, log } of batch) {
        if (!written.has(revisionId(row))) yield [await this.#revision(row)];
        written.add(revisionId(row));
        yield [{ type: 'run', ...toSummary(row), version: row.version }];
        for await (const sealed of log)
          yield sealed.map(({ header, payload, hash }) => ({ type: 'entry', header, payload, hash }));
      }
    }
  }

  async #revision({ name, revision }: RevisionRef): Promise<ExportLine> {
    const files = await this.#deps.store.catalog.files({ name, revision });
    return { type: 'revision', name, revision, files: files.map(uploadedFile) };
  }

  async *#signed(groups: AsyncIterable<ExportLine[]>): AsyncGenerator<Uint8Array> {
    const digest = createHash('sha256');
    let text = '';
    const take = (): Uint8Array => {
      const bytes = Buffer.from(text);
      digest.update(bytes);
      text = '';
      return bytes;
    };
    for await (const lines of groups) {
      for (const line of lines) {
        text += `${JSON.stringify(line)}\n`;
        if (text.length <= CHUNK_LENGTH) continue;
        yield take();
        await nextTurn();
      }
    }
    yield take();
    const sha256 = digest.digest('hex');
    const last: ExportLine = {
      type: 'signature',
      sha256,
      signature: signText(signedText(EXPORT_FORMAT, sha256), this.#key()),
    };
    yield Buffer.from(`${JSON.stringify(last)}\n`);
  }
}
