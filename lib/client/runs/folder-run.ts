import { existsSync, statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { assertApprover } from '../../engine/approvals.ts';
import type { Command, Start } from '../../engine/commands.ts';
import { commandFor, pendingWork } from '../../engine/due-work.ts';
import { advance, start } from '../../engine/engine.ts';
import { planFork } from '../../engine/fork.ts';
import type { RunIdentity } from '../../engine/log/chain.ts';
import type { Entry } from '../../engine/log/events.ts';
import { fold } from '../../engine/log/fold.ts';
import { buildHistory, historyWithin } from '../../engine/log/history.ts';
import type { Context, Transition } from '../../engine/log/recorder.ts';
import { needsHistory, replyFor, type ViewOptions } from '../../engine/outcome.ts';
import type { Reply } from '../../engine/outcome-schema.ts';
import { isOver, type Run } from '../../engine/run.ts';
import { awaitedBy } from '../../engine/status.ts';
import { readStepTimeout } from '../../engine/step-timeout.ts';
import type { SkillFile } from '../../format/files.ts';
import type { Procedure } from '../../format/procedure.ts';
import { validateSkill } from '../../format/validate.ts';
import type { Json } from '../../format/values.ts';
import { engineContext } from '../../host/context.ts';
import { newId, sha256 } from '../../host/crypto.ts';
import type { Env } from '../../host/paths.ts';
import { leaseStatus } from '../../protocol/runs/lease-status.ts';
import { buildRecord } from '../../protocol/runs/record.ts';
import type {
  ClaimRequest,
  ForkRequest,
  RecordQuery,
  Renewal,
  ResultRequest,
  RunRecord,
} from '../../protocol/runs/runs.ts';
import { NotFound } from '../errors.ts';
import { CachedRevision } from '../skills/cache.ts';
import { invalidSkill, loadSkill } from '../skills/folder.ts';
import type { RunHost, StartedRun } from './host.ts';
import { LogFile } from './log-file.ts';
import { type Handle, runFilePath } from './run-file.ts';

const POLL_MS = 200;
const KEPT = 16;
const KEPT_BYTES = 64 * 1024 * 1024;
/** How much history a run file shows. It is written at every stop, so it shows more only at the run's end. */
const SNAPSHOT_BYTES = { live: 32 * 1024, over: 16 * 1024 * 1024 };

/** As a server would send it: a caller who changes it changes nothing of the run. */
const copyJson = <Value>(value: Value): Value => JSON.parse(JSON.stringify(value));

/** The skill's own folder while it is as it was when the run started; after an edit, the copy that was made then. */
function readRevisionFiles(ref: RunIdentity, folder: string, env: Env): { dir: string; files: SkillFile[] } {
  const cached = new CachedRevision(ref, env);
  for (const dir of [folder, cached.dir]) {
    const files = cached.read(dir);
    if (files) return { dir, files };
  }
  throw new NotFound('not_found', `The files that run ${ref.id} started with are gone from ${cached.dir}.`);
}

function loadProcedure(ref: RunIdentity, folder: string, env: Env): Procedure {
  const { dir, files } = readRevisionFiles(ref, folder, env);
  const { procedure, issues } = validateSkill({ files, directories: ['source'] }, sha256);
  if (!procedure) throw invalidSkill(dir, issues);
  return procedure;
}

/** A run of a skill's folder: the server's engine, with a file for a store. */
export class FolderRun implements RunHost {
  readonly #procedure: Procedure;
  readonly #identity: RunIdentity;
  readonly #folder: string;
  readonly #file: LogFile;
  readonly #env: Env;
  readonly #view: ViewOptions;
  readonly #log: Entry[] = [];
  #run: Run | undefined;

  private constructor(procedure: Procedure, identity: RunIdentity, folder: string, logFile: string, env: Env) {
    this.#procedure = procedure;
    this.#identity = identity;
    this.#folder = folder;
    this.#file = new LogFile(logFile);
    this.#env = env;
    this.#view = { defaultTimeout: readStepTimeout(env.AIP_STEP_TIMEOUT), viewer: 'alone' };
  }

  /** Reads the folder once, for any number of runs. */
  static async starter(dir: string, env: Env): Promise<(input: Json) => StartedRun> {
    const { procedure, revision, manifest, files, dir: skill_dir } = loadSkill(dir);
    const { name } = procedure.meta;
    const cached = new CachedRevision({ name, revision }, env);
    if (!cached.read()) await cached.write(manifest, files);

    return (input) => FolderRun.#begin(procedure, revision, skill_dir, { input }, env);
  }

  static #begin(procedure: Procedure, revision: string, skill_dir: string, command: Start, env: Env): StartedRun {
    const identity = { id: newId(), name: procedure.meta.name, revision };
    const log_file = runFilePath(identity.id, env).replace(/\.json$/, '.log');
    const host = new FolderRun(procedure, identity, skill_dir, log_file, env);
    const reply = host.#commit(start(procedure, identity, command, host.#context())) as Reply;
    return { host, reply, home: { skill_dir, log_file } };
  }

  /** Opening a run reads its skill and its whole log, so those that were opened last are kept, and only catch up. */
  static opener(env: Env): (handle: Handle) => FolderRun {
    const procedures = new LRUCache<string, Procedure>({ max: KEPT });
    const runs = new LRUCache<string, FolderRun>({ max: KEPT, maxSize: KEPT_BYTES });
    return ({ run_id: id, name, revision, skill_dir = '', log_file = '' }) => {
      if (!existsSync(log_file)) throw new NotFound('not_found', `The log of run ${id} is gone from ${log_file}.`);
      const procedure = procedures.get(revision) ?? loadProcedure({ id, name, revision }, skill_dir, env);
      procedures.set(revision, procedure);
      const kept = runs.get(log_file);
      const run = kept?.canCatchUp ? kept : new FolderRun(procedure, { id, name, revision }, skill_dir, log_file, env);
      // Only a new entry is weighed.
      runs.delete(log_file);
      runs.set(log_file, run, { size: statSync(log_file).size + 1 });
      return run;
    };
  }

  /** Not once its log has been cut short, or has held a line that could not be read. */
  private get canCatchUp(): boolean {
    return this.#file.continuesFrom(this.#run?.version);
  }

  #context(): Context {
    const name = this.#env.USER || this.#env.USERNAME || 'local';
    return engineContext({ id: 'local', name, kind: 'user' });
  }

  /** Takes in what has been written since, by any process. */
  #catchUp(lines = this.#file.readNew()): Run {
    const sealed = lines.flatMap(({ entries }) => entries);
    const { run, entries } = fold(this.#procedure, this.#run ?? this.#identity, sealed);
    for (const entry of entries) this.#log.push(entry);
    this.#run = run;
    return run;
  }

  /** `entries` are those that took the log to `run`, and are not yet in it. */
  #reply(run: Run, entries: readonly Entry[]): Reply {
    const procedure = this.#procedure;
    const history = needsHistory(procedure, run) ? buildHistory(procedure, [...this.#log, ...entries]) : undefined;
    return copyJson(replyFor(procedure, run, entries, { ...this.#view, history }));
  }

  /** Nothing, if another process wrote first. */
  #commit({ run, entries, sealed }: Transition): Reply | undefined {
    const reply = this.#reply(run, entries);
    const { lines, counts } = this.#file.append(run.version - sealed.length, sealed);
    this.#catchUp(lines);
    return counts ? reply : undefined;
  }

  #advance(command: Command, run = this.#catchUp()): Reply {
    return this.#commit(advance(this.#procedure, run, command, this.#context())) ?? this.#advance(command);
  }

  /** With no server to do due work, whoever looks next does it. */
  #current(): Run {
    const run = this.#catchUp();
    const overdue = pendingWork(run).find(({ seconds }) => this.#file.secondsSilent() >= seconds);
    const command = overdue && commandFor(run, overdue);
    if (!command) return run;
    this.#commit(advance(this.#procedure, run, command, this.#context()));
    return this.#current();
  }

  async current(): Promise<Reply> {
    return this.#reply(this.#current(), []);
  }

  async next(version: number, signal?: AbortSignal): Promise<Reply> {
    while (this.#current().version === version) await sleep(POLL_MS, undefined, { signal });
    return this.current();
  }

  async answer(request: ResultRequest): Promise<Reply> {
    const run = this.#catchUp();
    if (awaitedBy(this.#procedure, run) === 'approval') assertApprover('alone', run, request.attribution);
    return this.#advance({ type: 'answer', ...request, step: request.step ?? undefined }, run);
  }

  async claim(request: ClaimRequest): Promise<Reply> {
    return this.#advance({ type: 'claim', ...request });
  }

  async cancel(reason?: string): Promise<Reply> {
    const reply = this.#advance({ type: 'cancel', reason });
    await this.flush();
    return reply;
  }

  async fork(request: ForkRequest): Promise<StartedRun> {
    const run = this.#catchUp();
    const command = planFork(this.#procedure, run, this.#log, request);
    return FolderRun.#begin(this.#procedure, run.revision, this.#folder, command, this.#env);
  }

  async renew(version: number): Promise<Renewal['lease']> {
    const status = leaseStatus(this.#catchUp(), version, this.#context().actor);
    if (status === 'held') this.#file.touch();
    return status;
  }

  async record(query: RecordQuery): Promise<RunRecord> {
    const run = this.#current();
    const history = buildHistory(this.#procedure, this.#log, query.detail);
    return copyJson({ ...buildRecord(this.#procedure, run, { ...this.#view, history }), history });
  }

  async skillDir(): Promise<string> {
    return readRevisionFiles(this.#identity, this.#folder, this.#env).dir;
  }

  flush(): Promise<void> {
    return this.#file.flush();
  }

  snapshot(): object {
    const run = this.#catchUp();
    const { after, state } = run;
    const limit = SNAPSHOT_BYTES[isOver(run) ? 'over' : 'live'];
    const history = run.logLength > limit ? undefined : historyWithin(this.#procedure, this.#log, limit);
    return history || isOver(run) ? { after, state: Object.fromEntries(state), history } : { after };
  }
}
