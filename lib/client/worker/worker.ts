import { readdirSync, rmdirSync } from 'node:fs';
import { hostname } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import type { Progress } from '../../engine/log/events.ts';
import { revisionId } from '../../format/revision.ts';
import { newId } from '../../host/crypto.ts';
import { makeFolder } from '../../host/files.ts';
import { aipHome } from '../../host/paths.ts';
import type { Job, PollRequest } from '../../protocol/runs/runs.ts';
import { advance } from '../driver/drive.ts';
import { OpenRun } from '../driver/open-run.ts';
import type { Environment } from '../driver/options.ts';
import { hasKind, isTemporary } from '../errors.ts';
import { type Http, route } from '../http.ts';
import type { AgentOptions } from '../runs/models.ts';
import { RUN_ID, type RunFile } from '../runs/run-file.ts';
import { ServedRun } from '../runs/served-run.ts';
import { unmetNeeds } from '../scripts/requires.ts';
import { Outbox } from './outbox.ts';

export type WorkerEvent =
  | { event: 'ready' }
  | (Progress & { run_id: string })
  | { event: 'failed'; run_id: string; step: string; message: string }
  | { event: 'declined'; run_id: string; model: string; reason: string }
  | { event: 'skipped'; id: string; missing: string[] }
  /** A file in the outbox cannot be used, or its result was refused. It is left there. */
  | { event: 'set_aside'; file: string; message: string }
  /** Something failed, and will be tried again. */
  | { event: 'trouble'; message: string };

export interface WorkerOptions {
  /** Everyone's delegated runs, which needs the `work` scope, and not only the caller's own. */
  all?: boolean;
  /** A chat model performs these client tasks, in whatever procedure they come. */
  agent?: AgentOptions;
  /** Scripts and model calls at once; 4 by default. */
  concurrency?: number;
  /** For every run. By default each has its own, under `~/.aip/work`. */
  workdir?: string;
  /** Take nothing more, and return when the running scripts have finished. */
  signal: AbortSignal;
  /** Stop those too. */
  interrupt?: AbortSignal;
  onEvent?(event: WorkerEvent): void;
}

const POLL_SECONDS = 10;
const RETRY_MS = 1_000;
/** What was missing may have been installed since. */
const RECHECK_NEEDS_MS = 60_000;
const ASK_AGAIN_MS = 30_000;

const pauseId = ({ run_id, version }: Job): string => `${run_id}@${version}`;

/** Runs the scripts of delegated runs on this machine, and puts their decisions and tasks to its models. */
export class Worker {
  readonly #http: Http;
  readonly #environment: Required<Environment>;
  readonly #options: WorkerOptions;
  readonly #outbox: Outbox;
  readonly #active = new Map<string, Promise<void>>();
  /** When each revision was last found to need something that this machine lacks. */
  readonly #unmet = new Map<string, number>();
  /** Pauses that a model has in hand, has declined, or has lately failed at. */
  readonly #asked = new LRUCache<string, true>({ max: 5_000 });
  #lastError: string | undefined;

  constructor(http: Http, environment: Environment, options: WorkerOptions) {
    this.#http = http;
    this.#environment = { ...environment, worker: { name: newId(), finishing: options.signal } };
    this.#options = options;
    this.#outbox = new Outbox(path.join(aipHome(environment.env), 'outbox'), http.server, (file, message) =>
      options.onEvent?.({ event: 'set_aside', file, message }),
    );
  }

  async run(): Promise<void> {
    const { signal, onEvent } = this.#options;
    await this.#poll(0);
    onEvent?.({ event: 'ready' });
    try {
      while (!signal.aborted) await this.#takeWork();
    } finally {
      await Promise.all(this.#active.values());
      // If this fails, the server forgets the worker once its polls have stopped.
      await this.#http.json('DELETE', route`/workers/${this.#environment.worker.name}`).catch(() => {});
    }
  }

  #poll(wait: number): Promise<Job[]> {
    const skip = [...this.#unmet].filter(([, since]) => performance.now() - since < RECHECK_NEEDS_MS).map(([id]) => id);
    const body: PollRequest = {
      worker: this.#environment.worker.name,
      host: hostname(),
      all: this.#options.all ?? false,
      decides: this.#environment.models.decides,
      tasks: [...(this.#options.agent?.steps ?? [])],
      skip: [...skip, ...this.#asked.keys()],
      wait,
    };
    return this.#http.json('POST', '/workers/poll', { body, signal: this.#options.signal });
  }

  async #takeWork(): Promise<void> {
    const { concurrency = 4, signal } = this.#options;
    try {
      for (const file of this.#outbox.undelivered((runId) => this.#active.has(runId)))
        if (!this.#active.has(file.handle.run_id)) this.#begin(file);
      const jobs = await this.#poll(POLL_SECONDS);
      this.#lastError = undefined;
      for (const job of jobs) {
        if (this.#active.has(job.run_id) || !(await this.#canRun(job))) continue;
        // The wait is bounded because polling is also the heartbeat that keeps this worker's runs with it.
        if (this.#active.size >= concurrency) await this.#waitForSlot(POLL_SECONDS * 1000);
        if (this.#active.size >= concurrency || signal.aborted) return;
        this.#begin(this.#createFile(job), job.awaiting === 'claim' ? undefined : job);
      }
      if (jobs.length > 0 && jobs.every(({ run_id }) => this.#active.has(run_id))) await this.#waitForSlot(20);
    } catch (error) {
      if (signal.aborted) return;
      if (hasKind(error, 'missing_token', 'invalid_token', 'forbidden')) throw error;
      await this.#reportAndWait(error);
    }
  }

  #waitForSlot(mostMs: number): Promise<unknown> {
    return Promise.race([...this.#active.values(), sleep(mostMs, undefined, { ref: false })]);
  }

  async #reportAndWait(error: unknown): Promise<void> {
    const { message } = error as Error;
    if (message !== this.#lastError) this.#options.onEvent?.({ event: 'trouble', message });
    this.#lastError = message;
    await sleep(RETRY_MS);
  }

  async #canRun(job: Job): Promise<boolean> {
    const id = revisionId(job);
    const missing = await unmetNeeds(job.requires, this.#environment.env);
    if (missing.length === 0) return RUN_ID.test(job.run_id);
    if (!this.#unmet.has(id)) this.#options.onEvent?.({ event: 'skipped', id, missing });
    this.#unmet.set(id, performance.now());
    return false;
  }

  #createFile({ run_id, name, revision }: Job): RunFile {
    const { env, worker } = this.#environment;
    const workdir = path.resolve(this.#options.workdir ?? path.join(aipHome(env), 'work', run_id));
    const handle = { run_id, name, revision, workdir, created: Date.now() / 1000, server: this.#http.server };
    return this.#outbox.create(handle, worker.name);
  }

  /** `pause` is the job, where it is one for a model. */
  #begin(file: RunFile, pause?: Job): void {
    const { run_id } = file.handle;
    if (pause) this.#asked.set(pauseId(pause), true);
    const work = this.#work(file, pause).catch((error) => this.#recover(error, file, pause));
    this.#active.set(
      run_id,
      work.finally(() => this.#active.delete(run_id)),
    );
  }

  async #recover(error: Error, file: RunFile, pause?: Job): Promise<void> {
    if (pause) this.#asked.set(pauseId(pause), true, { ttl: ASK_AGAIN_MS });
    const { pending, run_id } = file.handle;
    if (pending) this.#outbox.hold(file);
    else this.#outbox.remove(file);
    if (!pending || isTemporary(error)) return this.#reportAndWait(error);
    const kept = file.unsaved ? 'only while this worker runs' : `in ${file.path}`;
    this.#outbox.setAside(file.path, `${error.message} The result for run ${run_id} is kept ${kept}.`);
  }

  async #work(file: RunFile, pause?: Job): Promise<void> {
    const { run_id, workdir, pending } = file.handle;
    const { onEvent, interrupt, agent } = this.#options;
    const host = new ServedRun(this.#http, run_id, this.#environment.env);
    const onStep = (step: Progress): void => onEvent?.({ ...step, run_id });
    const run = new OpenRun(host, file, this.#environment, { signal: interrupt, agent, onStep });
    const first = await (pending ? run.deliver(pending) : host.current());
    // Only now, so that a folder which cannot be made holds back no result.
    makeFolder(workdir, 0o700);
    // The server offers each pause to one worker, so a model that answers only that one is paid once.
    const { stop, declined } = await advance(run, first, ({ version }) => version === pause?.version);
    if (pause && stop.version !== pause.version) this.#asked.delete(pauseId(pause));
    if (declined) onEvent?.({ event: 'declined', run_id, model: declined.model, reason: declined.reason });
    this.#outbox.remove(file);
    if ('error' in stop) onEvent?.({ event: 'failed', run_id, step: stop.step, message: stop.message });
    if ('done' in stop && !this.#options.workdir && readdirSync(workdir).length === 0) rmdirSync(workdir);
  }
}
