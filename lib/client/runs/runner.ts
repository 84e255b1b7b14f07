import path from 'node:path';
import type { ForkPoint } from '../../engine/fork.ts';
import { checkJson } from '../../engine/values/json.ts';
import type { Json } from '../../format/values.ts';
import { quote } from '../../format/wording.ts';
import { isFolder } from '../../host/files.ts';
import { folderFault } from '../../host/path-faults.ts';
import type { RecordQuery, RunRecord } from '../../protocol/runs/runs.ts';
import type { Connection } from '../connection.ts';
import { drive } from '../driver/drive.ts';
import { OpenRun } from '../driver/open-run.ts';
import type { DriveOptions, Environment, ResumeOptions } from '../driver/options.ts';
import { look, resume } from '../driver/resume.ts';
import { AipError, asAipError } from '../errors.ts';
import { findRunFile, readRunFile } from './find-run-file.ts';
import type { RunHost, StartedRun } from './host.ts';
import type { RunOutcome } from './outcomes.ts';
import { readReference } from './references.ts';
import { type Handle, RunFile, runFilePath, runsFolder } from './run-file.ts';
import { ServedRun, startServed } from './served-run.ts';

export interface RunOptions extends DriveOptions {
  /** What scripts get as AIP_WORKDIR; the current folder by default. */
  workdir?: string;
  /** In place of `~/.aip/runs/<id>.json`. */
  runFile?: string;
  /** Leave the scripts to a worker. */
  delegate?: boolean;
  /** Called once the run exists, and awaited before any script is run. */
  onStart?(run: Handle): void | Promise<void>;
}

export type ForkOptions = RunOptions & ForkPoint;

/** Starts a run and drives it. A server starts only one run for each `key`. */
type Start = (input: unknown, options: RunOptions, key?: string) => Promise<RunOutcome>;

type Action<Result> = (run: OpenRun) => Promise<Result>;

/** A run's id, its run file, or an outcome of it. */
export type RunRef = string | { run_file: string };

const cannotDelegate = (): AipError =>
  new AipError(
    'invalid_request',
    'Only a published procedure can be delegated: workers take their runs from a server.',
  );

function existingFolder(given: string): string {
  const workdir = path.resolve(given);
  if (isFolder(workdir)) return workdir;
  throw new AipError(
    'invalid_workdir',
    `There is no folder ${workdir} to work in. Make it, or choose another --workdir.`,
  );
}

/** Finds or makes a run's host and its run file, and hands them to the driver. */
export class Runner {
  readonly #connection: Connection;
  readonly #environment: Environment;
  #homeIsWritable = false;
  #openFolderRun: ((handle: Handle) => RunHost) | undefined;

  constructor(connection: Connection, environment = connection.environment) {
    this.#connection = connection;
    this.#environment = environment;
  }

  /** Makes ready to start any number of runs of one procedure. */
  async prepare(target: string, { workdir: given, delegate }: RunOptions): Promise<Start> {
    const workdir = existingFolder(given ?? '.');
    const create = await this.#prepareHost(target, delegate);
    return (input, options, key) =>
      this.#launch(workdir, options, async () => {
        checkJson(input, 'The input', 'invalid_input');
        return create(input, key);
      });
  }

  /** A fork works where its parent did, since the steps that it inherits may have left files there. */
  async fork(parent: RunRef, options: ForkOptions): Promise<RunOutcome> {
    const { at, visit, delegate, runFile } = options;
    const file = await this.#find(parent);
    if (delegate && !file.handle.server) throw cannotDelegate();
    if (runFile && path.resolve(runFile) === file.path)
      throw new AipError('invalid_run_file', `${runFile} is the parent's run file. Choose another --run-file.`);
    const host = await withRunContext(file, () => this.#openHost(file.handle));
    const workdir = existingFolder(options.workdir ?? file.handle.workdir);
    return this.#launch(workdir, options, () => host.fork({ at, visit, delegate }));
  }

  async #launch(workdir: string, options: RunOptions, create: () => Promise<StartedRun>): Promise<RunOutcome> {
    if (options.runFile === undefined) this.#checkHome();
    else RunFile.checkWritable(options.runFile);
    const { host, reply, home } = await withRunContext(undefined, create);
    const { run_id, name, revision } = reply;
    const handle = { run_id, name, revision, workdir, created: Date.now() / 1000, ...home };
    const file = new RunFile(options.runFile ?? runFilePath(run_id, this.#connection.env), handle);
    return withRunContext(file, async () => {
      await host.flush?.();
      await options.onStart?.(handle);
      return drive(new OpenRun(host, file, this.#environment, options), reply);
    });
  }

  /** Once, however many runs are started. */
  #checkHome(): void {
    const fault = this.#homeIsWritable ? undefined : folderFault(runsFolder(this.#connection.env));
    if (fault) throw new AipError('file_error', `Run files cannot be kept: ${fault}. AIP_HOME names another place.`);
    this.#homeIsWritable = true;
  }

  /** Gives the function that creates a run of `target`, in a folder's log or on the server. */
  async #prepareHost(
    target: string,
    delegate?: boolean,
  ): Promise<(input: Json, key?: string) => StartedRun | Promise<StartedRun>> {
    const { env } = this.#connection;
    if (this.#connection.isFolder(target)) {
      if (delegate) throw cannotDelegate();
      return (await import('./folder-run.ts')).FolderRun.starter(target, env);
    }
    const http = this.#connection.http();
    return async (input, key) => {
      // A start that may be repeated takes no lease, since the repeat would be handed it too.
      const reply = await startServed(http, { name: target, input, delegate, ...(key && { claim: false }) }, key);
      return ServedRun.started(http, reply, env);
    };
  }

  resume(run: RunRef, answer: unknown, options: ResumeOptions): Promise<RunOutcome> {
    return this.#withRun(run, options, (opened) => resume(opened, answer));
  }

  /** Goes on with a run that may have been cut off before it had a whole run file. */
  async resumeFromHandle(handle: Handle, options: ResumeOptions): Promise<RunOutcome> {
    const place = runFilePath(handle.run_id, this.#connection.env);
    const found = readRunFile(place);
    const file = found instanceof RunFile ? found : new RunFile(place, handle);
    return this.#open(file, options, (opened) => resume(opened, undefined));
  }

  look(run: RunRef, options: DriveOptions): Promise<RunOutcome> {
    return this.#withRun(run, options, look);
  }

  reference(run: RunRef, uri: string): Promise<string> {
    return this.#withRun(run, {}, async ({ host }) => readReference(await host.current(), host, uri));
  }

  async cancel(run: RunRef, reason?: string): Promise<{ run_id: string; status: 'cancelled' }> {
    const { run_id } = await this.#withRun(run, {}, ({ host }) => host.cancel(reason));
    return { run_id, status: 'cancelled' };
  }

  record(run: RunRef, query: RecordQuery): Promise<RunRecord> {
    return this.#withRun(run, {}, ({ host }) => host.record(query));
  }

  async #withRun<Result>(run: RunRef, options: ResumeOptions, act: Action<Result>): Promise<Result> {
    return this.#open(await this.#find(run), options, act);
  }

  #open<Result>(file: RunFile, options: ResumeOptions, act: Action<Result>): Promise<Result> {
    return withRunContext(file, async () => {
      const host = await this.#openHost(file.handle);
      return act(new OpenRun(host, file, this.#environment, options));
    });
  }

  async #openHost(handle: Handle): Promise<RunHost> {
    const { env } = this.#connection;
    if (handle.server) return new ServedRun(this.#connection.httpTo(handle.server), handle.run_id, env);
    const { FolderRun } = await import('./folder-run.ts');
    this.#openFolderRun ??= FolderRun.opener(env);
    return this.#openFolderRun(handle);
  }

  #find(run: RunRef): Promise<RunFile> {
    return findRunFile(typeof run === 'string' ? run : run.run_file, this.#connection);
  }
}

/** Adds to any error which run it concerns, and what became of a script's result. */
async function withRunContext<Result>(file: RunFile | undefined, act: () => Promise<Result>): Promise<Result> {
  try {
    return await act();
  } catch (cause) {
    const error = asAipError(cause);
    if (!(error instanceof AipError) || !file) throw error;
    error.run ??= file.place;
    if (file.unsaved)
      error.message += ` The script of step ${quote(file.handle.pending?.step ?? '')} ran, but its result could not be saved and may be lost.`;
    else if (error.kind === 'file_error')
      error.message += ` When that is mended, \`aip resume ${file.handle.run_id}\` goes on.`;
    throw error;
  }
}
