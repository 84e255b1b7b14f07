import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import type { Reply } from '../../engine/outcome-schema.ts';
import { isObject } from '../../format/values.ts';
import { readIfPresent, writePrivate } from '../../host/files.ts';
import { folderFault, writeFault } from '../../host/path-faults.ts';
import { aipHome, type Env } from '../../host/paths.ts';
import type { ResultRequest } from '../../protocol/runs/runs.ts';
import { extendTrail, type Trail } from '../audit/trail.ts';
import { AipError, type RunPlace } from '../errors.ts';
import type { AgentOptions } from './models.ts';

export const RUN_ID = /^[0-9a-f]{16}$/;

/** A served run names its `server`; a folder run, its `skill_dir` and `log_file`. */
export interface Handle {
  run_id: string;
  name: string;
  revision: string;
  workdir: string;
  /** Seconds since 1970. */
  created: number;
  server?: string;
  skill_dir?: string;
  log_file?: string;
  /** Goes on with its tasks when the run is resumed. */
  agent?: AgentOptions;
  /** The run as its user last saw it. An answer is for this version, and no later one. */
  version?: number;
  head?: string;
  /** Without it, going on with a served run whose log was rewritten would put an end to the evidence. */
  trail?: Trail;
  pause?: { kind: string; step?: string };
  /** A script's result that may not have reached the run yet. */
  pending?: ResultRequest;
}

export const runsFolder = (env: Env): string => path.join(aipHome(env), 'runs');
export const runFilePath = (runId: string, env: Env): string => path.join(runsFolder(env), `${runId}.json`);

function toSavedPause(reply: Reply): NonNullable<Handle['pause']> {
  const {
    run_id: _id,
    name: _name,
    revision: _revision,
    version: _version,
    head: _head,
    steps: _steps,
    ...outcome
  } = reply;
  if (!('paused' in outcome)) return { kind: 'done' in outcome ? 'done' : 'error', ...outcome };
  const { paused: kind, ...rest } = outcome;
  return kind === 'execute' ? { kind, step: rest.step } : { kind, ...rest };
}

/** Whether a value that was read from disk names a run, and where it is kept. */
export function isHandle(value: unknown): value is Handle {
  if (!isObject(value) || typeof value.run_id !== 'string' || !RUN_ID.test(value.run_id)) return false;
  return typeof value.server === 'string' ? URL.canParse(value.server) : typeof value.log_file === 'string';
}

function parseHandle(bytes: Buffer): Handle | undefined {
  try {
    // A folder run's snapshot is for people to read, and is made anew at each save.
    const { state: _state, history: _history, after: _after, ...handle } = JSON.parse(new TextDecoder().decode(bytes));
    return isHandle(handle) ? handle : undefined;
  } catch {
    return undefined;
  }
}

/** Saving renames a new file into place, which would put an end to a device such as /dev/null. */
function isReplaceable(file: string): boolean {
  const stats = statSync(file);
  try {
    return stats.isFile() && (stats.size === 0 || RunFile.read(file) !== undefined);
  } catch {
    return false;
  }
}

/** What lets a later process, in any folder, go on with a run. The run itself is kept by its host. */
export class RunFile {
  readonly path: string;
  handle: Handle;
  /** The pending result is in memory alone, because the disk refused it. */
  unsaved = false;
  /** It replaces one that was lost or damaged, so what its user last saw is not known. */
  rebuilt = false;

  constructor(file: string, handle: Handle) {
    this.path = path.resolve(file);
    this.handle = handle;
  }

  static read(file: string): RunFile | undefined {
    const bytes = readIfPresent(file);
    if (!bytes) return undefined;
    const handle = parseHandle(bytes);
    if (handle) return new RunFile(file, handle);
    const message = `${file} is not a run file, or is damaged. \`aip resume\` takes a run's id, or its run_file.`;
    throw new AipError('invalid_run_file', message);
  }

  /** Before a run is started, so that one is never left with no file. Only another run's file may be replaced. */
  static checkWritable(file: string): void {
    const fault = writeFault(file) ?? folderFault(path.dirname(file));
    if (fault) throw new AipError('invalid_run_file', `--run-file ${file} cannot be used: ${fault}.`);
    if (existsSync(file) && !isReplaceable(file))
      throw new AipError('invalid_run_file', `${file} exists and is not a run file. Choose another --run-file.`);
  }

  get place(): RunPlace {
    return { run_id: this.handle.run_id, run_file: this.path, step: this.handle.pause?.step ?? null };
  }

  /** Records where the run stands, in place of any pending result. */
  savePosition(reply: Reply, snapshot?: object): void {
    const { name, revision, version, head } = reply;
    const seen = this.handle;
    const trail =
      seen.server && seen.version && seen.head && seen.head !== head
        ? extendTrail(seen.trail, seen.version, seen.head)
        : seen.trail;
    this.handle = { ...seen, name, revision, version, head, trail, pause: toSavedPause(reply), pending: undefined };
    this.unsaved = false;
    this.rebuilt = false;
    try {
      writePrivate(this.path, JSON.stringify({ ...this.handle, ...snapshot }), { durable: false });
    } catch (error) {
      // With a lease in hand, stopping here would fail a step that never ran.
      if (this.handle.pause?.kind !== 'execute') throw error;
    }
  }

  /** A script's work is done once, so its result is on disk before anyone is told of it. If it cannot be, they are still told. */
  savePending(pending: ResultRequest): void {
    this.handle = { ...this.handle, pending };
    try {
      writePrivate(this.path, JSON.stringify(this.handle));
    } catch {
      this.unsaved = true;
    }
  }

  /** The copy on disk stays until the next save. To deliver it again does no harm. */
  markDelivered(): void {
    this.handle = { ...this.handle, pending: undefined };
    this.unsaved = false;
  }
}
