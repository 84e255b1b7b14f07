import { unseal } from '../../engine/log/chain.ts';
import type { Event } from '../../engine/log/events.ts';
import { condenseEvent } from '../../engine/log/expand.ts';
import { Refusal } from '../../engine/refusal.ts';
import type { Edition } from '../../engine/replay/meaning.ts';
import { Replayer } from '../../engine/replay/replayer.ts';
import { isCode } from '../../engine/replay/script-reach.ts';
import type { SkillFolder } from '../../format/files.ts';
import { buildManifest, parseRef } from '../../format/revision.ts';
import { sha256 } from '../../host/crypto.ts';
import { authorize } from '../../protocol/access/authorize.ts';
import type { ReplayQuery, ReplayReport } from '../../protocol/evidence/replay.ts';
import type { RevisionRef } from '../../store/store.ts';
import type { Caller } from '../access/caller.ts';
import { readUpload } from '../catalog/publishing.ts';
import { findName, resolve } from '../catalog/resolve.ts';
import type { Dependencies } from '../dependencies.ts';
import { eachLog } from '../runs/logs.ts';

/** Which recorded runs a candidate revision would have changed. Nothing is run, asked or written. */
export class Replay {
  readonly #deps: Dependencies;

  constructor(deps: Dependencies) {
    this.#deps = deps;
  }

  async ofRevision(caller: Caller, ref: string, query: ReplayQuery, signal: AbortSignal): Promise<ReplayReport> {
    authorize(caller, 'replay.read');
    const { name, revision } = parseRef(ref);
    const { found } = await resolve(this.#deps.directory, name, revision);
    return this.#replay(await this.#edition({ name, revision: found.revision }), query, signal);
  }

  async ofFiles(caller: Caller, upload: SkillFolder, query: ReplayQuery, signal: AbortSignal): Promise<ReplayReport> {
    authorize(caller, 'replay.read');
    const { procedure, files } = await readUpload(upload);
    // A slip in the name would otherwise read as a change that affects nothing.
    await findName(this.#deps.directory, procedure.meta.name);
    const code = files.filter(({ path }) => isCode(path));
    return this.#replay({ procedure, manifest: buildManifest(files, sha256), code }, query, signal);
  }

  async #edition(ref: RevisionRef): Promise<Edition> {
    const { procedures, store } = this.#deps;
    const [procedure, manifest] = await Promise.all([procedures.get(ref), store.catalog.manifest(ref)]);
    return {
      procedure,
      manifest,
      code: await store.catalog.files(ref, manifest.map(({ path }) => path).filter(isCode)),
    };
  }

  async #replay(candidate: Edition, { window, runs_of }: ReplayQuery, signal: AbortSignal): Promise<ReplayReport> {
    const { store, directory } = this.#deps;
    const { name } = candidate.procedure.meta;
    const only = runs_of === undefined ? undefined : (await resolve(directory, name, runs_of)).found.revision;
    const report: ReplayReport = { runs: 0, same: 0, diverged: 0, undetermined: 0, changes: [] };
    const replayers = new Map<string, Replayer>();
    for await (const batch of eachLog(store, { name, revision: only }, window)) {
      if (signal.aborted) throw new Refusal('unavailable', 'The replay was stopped before its end.');
      for (const { row, log } of batch) {
        const replayer = replayers.get(row.revision) ?? new Replayer(await this.#edition(row), candidate);
        replayers.set(row.revision, replayer);
        const events: Event[] = [];
        for await (const sealed of log) for (const entry of sealed) events.push(condenseEvent(unseal(entry)));
        const change = replayer.replay(events);
        report.runs++;
        report[change?.outcome ?? 'same']++;
        if (change) report.changes.push({ run_id: row.run_id, ...change });
      }
    }
    return report;
  }
}
