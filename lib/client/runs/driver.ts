import { hostname } from 'node:os';
import type { Progress } from '../../engine/log/events.ts';
import type { Approval, PauseOf, Reply } from '../../engine/outcome-schema.ts';
import type { ScriptReport } from '../../engine/script-report.ts';
import { checkJson } from '../../engine/values/json.ts';
import type { Json } from '../../format/values.ts';
import type { Env } from '../../host/paths.ts';
import type { Declined } from '../../models/task-agent.ts';
import type { ResultRequest } from '../../protocol/runs/runs.ts';
import type { Turns } from '../batch/turns.ts';
import { AipError, hasKind, InvalidInput } from '../errors.ts';
import type { RunHost } from './host.ts';
import type { AgentOptions, Models } from './models.ts';
import { outcomeOf, type Question, type RunOutcome, type Stop } from './outcomes.ts';
import { readReference } from './references.ts';
import type { RunFile } from './run-file.ts';

export interface DriveOptions {
  /** Called for each step that this client completes. */
  onStep?(step: Progress): void;
  /** Gives the answer to a pause, or null to stop there. */
  onPause?(pause: Question): object | null | undefined | Promise<object | null | undefined>;
  /** Stay while others act on the run, and return once they have. */
  wait?: boolean;
  /** Stops a running script, which fails its step as `interrupted`. */
  signal?: AbortSignal;
  /** A chat model performs these client tasks, now and whenever the run is resumed on this machine. */
  agent?: AgentOptions;
  /** Shared by the runs of a batch. */
  turns?: Turns;
}

export interface ResumeOptions extends DriveOptions {
  /** The step that the answer is meant for. It is refused at any other. */
  step?: string;
  /** Goes on the record, with the answer to an approval. */
  comment?: string;
  /** False leaves a failed step as it is. */
  retry?: boolean;
}

export interface Environment {
  env: Env;
  /** Never to be recorded, whatever a script prints. */
  secrets: readonly (string | undefined)[];
  models: Models;
  /** A worker takes delegated scripts, until it is told to finish. */
  worker?: { name: string; finishing: AbortSignal };
}

const RENEW_EVERY_MS = 2_000;
/** Someone else acted first. */
const OVERTAKEN = ['stale_run', 'lease_held', 'conflict', 'server'];

const approvalIn = (reply: Reply): Approval | undefined => ('approval' in reply ? reply.approval : undefined);

/** Takes a run as far as this client can: it runs scripts, asks models, and asks its user at pauses. Folder runs, served runs and workers all use it. */
export class Driver {
  readonly #host: RunHost;
  readonly #file: RunFile;
  readonly #around: Environment;
  readonly #options: ResumeOptions;
  #mayClaim = true;
  #announce: (() => unknown) | undefined;
  #announced: Promise<unknown> | undefined;
  #mayAsk = (_reply: Reply): boolean => true;
  #declined: (Declined & { version: number }) | undefined;

  constructor(host: RunHost, file: RunFile, around: Environment, options: ResumeOptions) {
    this.#host = host;
    this.#file = file;
    this.#around = around;
    this.#options = options;
    if (options.agent) file.handle.agent = options.agent;
  }

  /** `announce` is told of a new run once that is durable. A model may be asked meanwhile, but nothing else is done. */
  start(first: Reply, announce: () => unknown): Promise<RunOutcome> {
    this.#announce = announce;
    // In a batch, a folder run's start waits to share a flush with its first answer. Until then a crash loses no work.
    if (!(this.#options.turns && this.#host.flush)) this.#beginAnnouncing();
    return this.from(first);
  }

  #beginAnnouncing(): void {
    if (!this.#announce || this.#announced) return;
    this.#announced = Promise.resolve(this.#host.flush?.()).then(this.#announce);
    // Its failure is met where it is awaited.
    this.#announced.catch(() => {});
  }

  async from(first: Reply): Promise<RunOutcome> {
    for (let reply = first; ; ) {
      const stop = await this.#proceed(reply);
      const outcome = await this.#show(stop);
      if (outcome.done) return outcome;
      const { from = 'you' } = approvalIn(stop) ?? {};
      if (outcome.paused === 'waiting' || from !== 'you') {
        if (!this.#options.wait || from === 'nobody') return outcome;
        reply = await this.#host.next(stop.version, this.#options.signal);
        continue;
      }
      const answer = await this.#options.onPause?.(outcome);
      if (answer === undefined || answer === null) return outcome;
      reply = await this.#answer(answer);
    }
  }

  async resume(answer: unknown): Promise<RunOutcome> {
    if (answer === undefined && this.#options.comment !== undefined)
      throw new InvalidInput('invalid_input', 'A comment goes with an answer, and none was given.', {
        missing: [],
        invalid: ['comment'],
      });
    if (answer === undefined) return this.from(await this.#catchUp());
    if (this.#file.handle.version === undefined) this.#file.note(await this.#host.current());
    return this.from(await this.#answer(answer, this.#options));
  }

  /** Shows where the run stands, and does nothing to it. With `wait`, once it has moved or `signal` aborts. */
  async look(): Promise<RunOutcome> {
    const { wait, signal } = this.#options;
    let reply = await this.#host.current();
    const { version = reply.version } = this.#file.handle;
    try {
      const mayMove = wait && 'paused' in reply && approvalIn(reply)?.from !== 'nobody';
      while (mayMove && reply.version === version) reply = await this.#host.next(version, signal);
    } catch (error) {
      if (!signal?.aborted) throw error;
    }
    // Only a reply that grants a lease shows a script to run.
    const stop = reply as Stop;
    return this.#file.handle.pending ? outcomeOf(stop, this.#host, this.#file.path) : this.#show(stop);
  }

  /**
   * Delivers a saved result if there is one, and runs what scripts it can. A model answers only the pause
   * that this worker was `offered`, since the server offers each to one worker, and so it is paid for once.
   */
  async work(offered?: number): Promise<{ stop: Stop; declined?: Declined }> {
    const { pending } = this.#file.handle;
    this.#mayAsk = ({ version }) => version === offered;
    const stop = await this.#proceed(await (pending ? this.#deliver(pending) : this.#host.current()));
    return { stop, declined: this.#declined };
  }

  async #note(reply: Reply, snapshot?: object): Promise<void> {
    this.#beginAnnouncing();
    await Promise.all([this.#announced, this.#host.flush?.()]);
    await this.#options.turns?.giveWay();
    this.#file.note(reply, snapshot);
  }

  async #show(stop: Stop): Promise<RunOutcome> {
    await this.#note(stop, this.#host.snapshot?.());
    const outcome = await outcomeOf(stop, this.#host, this.#file.path);
    if (outcome.paused !== 'client_task' || this.#declined?.version !== stop.version) return outcome;
    const { model, reason } = this.#declined;
    return { ...outcome, declined: { model, reason } };
  }

  /** A failure is retried only if its user has seen it: one that is news is shown first. */
  async #catchUp(): Promise<Reply> {
    const { pending, version: seen } = this.#file.handle;
    if (pending) return this.#deliver(pending);
    let reply = await this.#host.current();
    const { version } = reply;
    if (seen !== undefined && seen !== version) return reply;
    if (this.#options.wait) {
      const forModel =
        'paused' in reply && reply.paused === 'decision' && this.#around.models.decides && this.#admitsModel(reply);
      const asks = 'paused' in reply && reply.paused !== 'waiting' && !forModel && approvalIn(reply)?.from !== 'nobody';
      while (asks && reply.version === version) reply = await this.#host.next(version, this.#options.signal);
      return reply;
    }
    return 'error' in reply && reply.resumable && this.#options.retry !== false
      ? this.#unlessOvertaken(this.#host.answer({ version, step: reply.step }))
      : reply;
  }

  async #answer(answer: unknown, { step, comment }: ResumeOptions = {}): Promise<Reply> {
    const { version = 0, pause, run_id } = this.#file.handle;
    if (pause?.kind === 'execute' || pause?.kind === 'waiting') {
      const message = `When last seen, the run was at a script, which takes no answer. \`aip resume ${run_id}\` alone shows where it is now.`;
      throw new InvalidInput('invalid_input', message, { missing: [], invalid: [] });
    }
    checkJson(answer, 'The answer', pause?.kind === 'client_task' ? 'invalid_output' : 'invalid_input');
    // The protocol takes null for no answer, which would retry a failed script.
    if (answer === null)
      throw new InvalidInput('invalid_input', 'The answer must be a JSON object, not null.', {
        missing: [],
        invalid: [],
      });
    try {
      return await this.#host.answer({ version, step: step ?? pause?.step, answer, comment });
    } catch (error) {
      if (!hasKind(error, 'stale_run')) throw error;
      const { message, detail } = error as AipError;
      throw new AipError(
        'stale_run',
        `${message} This answer was not used. \`aip resume ${run_id}\` alone shows where the run is now.`,
        detail,
      );
    }
  }

  async #proceed(first: Reply): Promise<Stop> {
    for (let reply = first; ; ) {
      for (const step of reply.steps) this.#options.onStep?.(step);
      if (!('paused' in reply)) return reply;
      if (reply.paused === 'execute') reply = await this.#execute(reply);
      else if (reply.paused === 'waiting' && this.#isMine(reply)) reply = await this.#claim(reply);
      else {
        const next = await this.#askModel(reply);
        if (!next) return reply;
        this.#beginAnnouncing();
        reply = next;
      }
    }
  }

  /** Where the run goes with a model's answer, or nothing if no model answers. A review is never put to one. */
  async #askModel(reply: Extract<Reply, { paused: string }>): Promise<Reply | undefined> {
    const { models } = this.#around;
    const { signal, turns } = this.#options;
    const inTurn = <Result>(call: () => Promise<Result>): Promise<Result> => turns?.take(call) ?? call();
    const { agent } = this.#file.handle;
    const { version, step } = reply;
    if (!this.#mayAsk(reply) || !this.#admitsModel(reply)) return undefined;
    const read = (uri: string): Promise<string> => readReference(reply, this.#host, uri);
    try {
      const result =
        reply.paused === 'decision' && models.decides
          ? await inTurn(() => models.decide(reply, signal))
          : reply.paused === 'client_task' && agent?.steps.includes(step)
            ? await inTurn(() => models.perform(agent.model, reply, read, signal))
            : undefined;
      if (result && 'answer' in result) return await this.#deliver({ version, step, ...result });
      this.#declined = result && { ...result, version };
      return undefined;
    } catch (error) {
      // The pause is then someone else's to answer.
      if (hasKind(error, 'forbidden')) return undefined;
      await this.#note(reply, this.#host.snapshot?.());
      throw error;
    }
  }

  #admitsModel(reply: Reply): boolean {
    return !approvalIn(reply) && !('executor' in reply && !this.#around.worker);
  }

  #isMine({ claimed_by, delegated }: PauseOf<'waiting'>): boolean {
    const { worker } = this.#around;
    const wanted = worker ? !worker.finishing.aborted : !delegated;
    return wanted && this.#mayClaim && claimed_by === null && !this.#options.signal?.aborted;
  }

  async #claim(reply: Reply): Promise<Reply> {
    try {
      return await this.#unlessOvertaken(
        this.#host.claim({ version: reply.version, worker: this.#around.worker?.name, host: hostname() }),
      );
    } catch (error) {
      if (!hasKind(error, 'forbidden') || this.#around.worker) throw error;
      // A reviewer's answer has led to a script, which is its starter's to run.
      this.#mayClaim = false;
      return { ...reply, steps: [] };
    }
  }

  async #execute(reply: Reply & PauseOf<'execute'>): Promise<Reply> {
    await this.#note(reply);
    // The next lease is claimed apart, so that losing this call's reply leaves none held by nobody.
    const result = {
      version: reply.version,
      step: reply.step,
      answer: (await this.#runUnderLease(reply)) as Json,
      claim: false,
    };
    this.#file.keep(result);
    return this.#deliver(result);
  }

  async #runUnderLease(reply: Reply & PauseOf<'execute'>): Promise<ScriptReport> {
    const { runScript } = await import('../scripts/run-script.ts');
    const { signal } = this.#options;
    const stopper = new AbortController();
    const stop = (): void => stopper.abort();
    signal?.addEventListener('abort', stop);
    if (signal?.aborted) stop();
    const renewing = setInterval(async () => {
      // Out of touch, the script goes on: its result counts until someone retries.
      const lease = await this.#host.renew(reply.version).catch(() => 'held');
      if (lease === 'cancelled' || lease === 'lost') stop();
    }, RENEW_EVERY_MS);
    try {
      const { env, secrets, models } = this.#around;
      const { workdir, agent } = this.#file.handle;
      const skillDir = (): Promise<string> => this.#host.skillDir(reply);
      return await runScript({
        pause: reply,
        runId: reply.run_id,
        skillDir,
        workdir,
        env,
        secrets,
        withheld: models.keyVariables(agent),
        signal: stopper.signal,
      });
    } finally {
      clearInterval(renewing);
      signal?.removeEventListener('abort', stop);
    }
  }

  #deliver(result: ResultRequest): Promise<Reply> {
    return this.#unlessOvertaken(this.#host.answer(result));
  }

  async #unlessOvertaken(call: Promise<Reply>): Promise<Reply> {
    try {
      return await call;
    } catch (error) {
      if (!hasKind(error, ...OVERTAKEN)) throw error;
      return this.#host.current();
    }
  }
}
