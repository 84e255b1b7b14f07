import { existsSync, statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { assertApprover } from '../../engine/approvals.ts';
import type { Command, Start } from '../../engine/commands.ts';
import { advance, start } from '../../engine/engine.ts';
import { planFork } from '../../engine/fork.ts';
import { type RunIdentity, unseal } from '../../engine/log/chain.ts';
import type { Entry } from '../../engine/log/events.ts';
import { buildHistory } from '../../engine/log/history.ts';
import type { Context, Transition } from '../../engine/log/recorder.ts';
import { assertRoom, payloadLength } from '../../engine/log/size.ts';
import { needsHistory, replyFor } from '../../engine/outcome.ts';
import type { Reply } from '../../engine/outcome-schema.ts';
import { applyEntry, awaitedBy, fold, isOver, LEASE_SECONDS, type Run } from '../../engine/run.ts';
import { readStepTimeout } from '../../engine/step-timeout.ts';
import type { SkillFile } from '../../format/files.ts';
import type { Procedure } from '../../format/procedure.ts';
import { validateSkill } from '../../format/validate.ts';
import type { Json } from '../../format/values.ts';
import { newId, sha256 } from '../../host/crypto.ts';
import type { Env } from '../../host/paths.ts';
import { leaseStatus } from '../../protocol/runs/lease-status.ts';
import { buildRecord } from '../../protocol/runs/record.ts';
import type { ClaimRequest, ForkRequest, Renewal, ResultRequest, RunRecord } from '../../protocol/runs/runs.ts';
import { hasKind, NotFound } from '../errors.ts';
import { CachedRevision } from '../skills/cache.ts';
import { invalidSkill, loadSkill } from '../skills/folder.ts';
import type { RunHost, StartedRun } from './host.ts';
import { LogFile } from './log-file.ts';
import { type Handle, runFilePath } from './run-file.ts';

const POLL_MS = 200;
const KEPT = 16;
const KEPT_BYTES = 64 * 1024 * 1024;
/** A run file is written at every stop, so past this it shows the state and history only at the run's end. */
const SNAPSHOT_BYTES = 32 * 1024;

/** As a server would send it: a caller who changes it changes nothing of the run. */
const copyOf = <Value>(value: Value): Value => JSON.parse(JSON.stringify(value));

/** The skill's own folder while it is as it was when the run started; after an edit, the copy that was made then. */
function filesOf(ref: RunIdentity, folder: string, env: Env): { dir: string; files: SkillFile[] } {
  const cached = new CachedRevision(ref, env);
  for (const dir of [folder, cached.dir]) {
    const files = cached.read(dir);
    if (files) return { dir, files };
  }
  throw new NotFound('not_found', `The files that run ${ref.id} started with are gone from ${cached.dir}.`);
}

function procedureOf(ref: RunIdentity, folder: string, env: Env): Procedure {
  const { dir, files } = filesOf(ref, folder, env);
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
  readonly #defaultTimeout: number | null;
  readonly #log: Entry[] = [];
  #run: Run | undefined;
  #size = 0;

  private constructor(procedure: Procedure, identity: RunIdentity, folder: string, logFile: string, env: Env) {
    this.#procedure = procedure;
    this.#identity = identity;
    this.#folder = folder;
    this.#file = new LogFile(logFile);
    this.#env = env;
    this.#defaultTimeout = readStepTimeout(env.AIP_STEP_TIMEOUT);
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
      const procedure = procedures.get(revision) ?? procedureOf({ id, name, revision }, skill_dir, env);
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
    return { actor: { id: 'local', name, kind: 'user' }, at: new Date().toISOString(), sha256 };
  }

  /** Takes in what has been written since, by any process. */
  #catchUp(lines = this.#file.readNew()): Run {
    for (const entry of lines.flatMap(({ entries }) => entries.map(unseal))) {
      this.#log.push(entry);
      if (this.#run) applyEntry(this.#procedure, this.#run, entry);
    }
    for (const { entries } of lines) this.#size += payloadLength(entries);
    this.#run ??= fold(this.#procedure, this.#identity, this.#log);
    return this.#run;
  }

  #reply(run: Run, entries: readonly Entry[]): Reply {
    const history = needsHistory(this.#procedure, run) ? buildHistory(this.#log.slice(0, run.version)) : undefined;
    const view = { defaultTimeout: this.#defaultTimeout, history, viewer: 'alone' } as const;
    return copyOf(replyFor(this.#procedure, run, entries, view));
  }

  /** Nothing, if another process wrote first. */
  #commit(transition: Transition): Reply | undefined {
    assertRoom(this.#size, transition);
    const { run, entries, sealed } = transition;
    const { lines, counts } = this.#file.append(run.version - sealed.length, sealed);
    this.#catchUp(lines);
    return counts ? this.#reply(run, entries) : undefined;
  }

  #advance(command: Command, run = this.#catchUp()): Reply {
    return this.#commit(advance(this.#procedure, run, command, this.#context())) ?? this.#advance(command);
  }

  /** With no server to notice a silent lease, whoever looks next does. */
  #current(): Run {
    const run = this.#catchUp();
    if (run.phase.kind !== 'claimed' || this.#file.secondsSilent() < LEASE_SECONDS) return run;
    try {
      this.#advance({ type: 'lapse', version: run.version });
    } catch (error) {
      if (!hasKind(error, 'stale_run')) throw error;
    }
    return this.#catchUp();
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

  async record(): Promise<RunRecord> {
    const view = { defaultTimeout: this.#defaultTimeout, viewer: 'alone' } as const;
    return copyOf(buildRecord(this.#procedure, this.#current(), this.#log, view));
  }

  async skillDir(): Promise<string> {
    return filesOf(this.#identity, this.#folder, this.#env).dir;
  }

  flush(): Promise<void> {
    return this.#file.flush();
  }

  snapshot(): object {
    const run = this.#catchUp();
    const { after, state } = run;
    if (this.#size > SNAPSHOT_BYTES && !isOver(run)) return { after };
    return { after, state: Object.fromEntries(state), history: buildHistory(this.#log) };
  }
}
