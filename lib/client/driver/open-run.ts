import type { Reply } from '../../engine/outcome-schema.ts';
import type { ResultRequest } from '../../protocol/runs/runs.ts';
import { hasKind } from '../errors.ts';
import type { RunHost } from '../runs/host.ts';
import { type RunOutcome, type Stop, toOutcome } from '../runs/outcomes.ts';
import type { RunFile } from '../runs/run-file.ts';
import type { Environment, ResumeOptions } from './options.ts';

/** Someone else acted first. */
const OVERTAKEN = ['stale_run', 'lease_held', 'conflict', 'server'];

/** A run that this client is acting on. It keeps the run file in step with the host. */
export class OpenRun {
  readonly host: RunHost;
  readonly file: RunFile;
  readonly environment: Environment;
  readonly options: ResumeOptions;

  constructor(host: RunHost, file: RunFile, environment: Environment, options: ResumeOptions) {
    this.host = host;
    this.file = file;
    this.environment = environment;
    this.options = options;
    if (options.agent) file.handle.agent = options.agent;
  }

  /** Writes where the run stands to its file, once the host has made that durable. */
  async save(reply: Reply): Promise<void> {
    await this.host.flush?.();
    const isAtScript = 'paused' in reply && reply.paused === 'execute';
    this.file.savePosition(reply, isAtScript ? undefined : this.host.snapshot?.());
  }

  /** A stop as its user sees it. Their next answer is for this version. A failure is thrown. */
  async show(stop: Stop): Promise<RunOutcome> {
    await this.save(stop);
    return toOutcome(stop, this.host, this.file.path);
  }

  /** Sends a script's or a model's result. It is dropped if the run has gone on without it. */
  async deliver(result: ResultRequest): Promise<Reply> {
    const reply = await this.unlessOvertaken(this.host.answer(result));
    this.file.markDelivered();
    return reply;
  }

  /** The reply to `call` or, if someone else acted first, where the run now stands. */
  async unlessOvertaken(call: Promise<Reply>): Promise<Reply> {
    try {
      return await call;
    } catch (error) {
      if (!hasKind(error, ...OVERTAKEN)) throw error;
      return this.host.current();
    }
  }
}
