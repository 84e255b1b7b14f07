import { unseal } from '../engine/chain.ts';
import { Refusal } from '../engine/refusal.ts';
import { type Edition, isCode } from '../engine/replay/meaning.ts';
import { Replayer } from '../engine/replay/replayer.ts';
import type { SkillFolder } from '../format/files.ts';
import { manifestOf, parseRef } from '../format/revision.ts';
import { sha256 } from '../host/crypto.ts';
import type { ReplayQuery, ReplayReport } from '../protocol/replay.ts';
import type { RevisionRef } from '../store/store.ts';
import { type Caller, demand } from './caller.ts';
import { eachLog } from './logs.ts';
import type { RunParts } from './parts.ts';
import { readUpload } from './publishing.ts';
import { findName, resolve } from './resolve.ts';

/** Which recorded runs a candidate revision would have changed. Nothing is run, asked or written. */
export class Replay {
  readonly #parts: RunParts;

  constructor(parts: RunParts) {
    this.#parts = parts;
  }

  /** Apart from `ofFiles`, so that an upload can be refused before it is read. */
  demandReader(caller: Caller): void {
    demand(caller, 'read');
  }

  async ofRevision(caller: Caller, ref: string, query: ReplayQuery, signal: AbortSignal): Promise<ReplayReport> {
    this.demandReader(caller);
    const { name, revision } = parseRef(ref);
    const { found } = await resolve(this.#parts.directory, name, revision);
    return this.#replay(await this.#edition({ name, revision: found.revision }), query, signal);
  }

  async ofFiles(caller: Caller, upload: SkillFolder, query: ReplayQuery, signal: AbortSignal): Promise<ReplayReport> {
    this.demandReader(caller);
    const { procedure, files } = await readUpload(upload);
    // A slip in the name would otherwise read as a change that affects nothing.
    await findName(this.#parts.directory, procedure.meta.name);
    const code = files.filter(({ path }) => isCode(path));
    return this.#replay({ procedure, manifest: manifestOf(files, sha256), code }, query, signal);
  }

  async #edition(ref: RevisionRef): Promise<Edition> {
    const { procedures, store } = this.#parts;
    const [procedure, manifest] = await Promise.all([procedures.get(ref), store.catalog.manifest(ref)]);
    return {
      procedure,
      manifest,
      code: await store.catalog.files(ref, manifest.map(({ path }) => path).filter(isCode)),
    };
  }

  async #replay(candidate: Edition, { window, runs_of }: ReplayQuery, signal: AbortSignal): Promise<ReplayReport> {
    const { store, directory } = this.#parts;
    const { name } = candidate.procedure.meta;
    const only = runs_of === undefined ? undefined : (await resolve(directory, name, runs_of)).found.revision;
    const report: ReplayReport = { runs: 0, same: 0, diverged: 0, undetermined: 0, changes: [] };
    const replayers = new Map<string, Replayer>();
    for await (const batch of eachLog(store, { name, revision: only }, window)) {
      if (signal.aborted) throw new Refusal('unavailable', 'The replay was stopped before its end.');
      for (const { row, sealed } of batch) {
        const replayer = replayers.get(row.revision) ?? new Replayer(await this.#edition(row), candidate);
        replayers.set(row.revision, replayer);
        const change = replayer.replay(sealed.map(unseal));
        report.runs++;
        report[change?.outcome ?? 'same']++;
        if (change) report.changes.push({ run_id: row.run_id, ...change });
      }
    }
    return report;
  }
}
