import { setTimeout as sleep } from 'node:timers/promises';
import type { CallToolResult } from '@modelcontextprotocol/server';
import { AipError, type Client, RunError, type RunOutcome } from '../client/index.ts';
import { errorReply, outcomeReply, poll, reply } from './replies.ts';

export interface RunToolOptions {
  /** How long a tool call stays before it reports the run as running. */
  waitSeconds: number;
  workdir?: string;
  /** Stops the scripts that are running. */
  signal?: AbortSignal;
}

interface Drive {
  result: Promise<CallToolResult>;
  ended: boolean;
}

export function toErrorReply(error: unknown): CallToolResult {
  const known = error instanceof AipError ? error : new AipError('internal', (error as Error).message);
  return errorReply(known.toJSON(), known instanceof RunError);
}

/** Drives runs in this process. A drive outlives the call that began it, and a later call collects its result. */
export class RunTools {
  readonly #client: Client;
  readonly #options: RunToolOptions;
  readonly #drives = new Map<string, Drive>();

  constructor(client: Client, options: RunToolOptions) {
    this.#client = client;
    this.#options = options;
  }

  start(procedure: string, input: object): Promise<CallToolResult> {
    const { workdir, signal } = this.#options;
    return new Promise((resolve) => {
      const drive = trackDrive(
        this.#client.run(procedure, input, {
          workdir,
          signal,
          onStart: ({ run_id }) => resolve(this.#follow(run_id, drive)),
        }),
      );
      // A start that is refused has no run to follow.
      drive.result.then(resolve);
    });
  }

  async resume(runId: string, answer: object | undefined, step: string | undefined): Promise<CallToolResult> {
    const earlier = this.#drives.get(runId);
    if (earlier && !answer) return this.#follow(runId, earlier);
    if (earlier && !earlier.ended) {
      const message = 'The run has moved on since its last pause, so this answer was not used.';
      const error = { error: 'server', kind: 'stale_run', message, run_id: runId, resumable: true };
      return reply(error, poll(runId, 'Wait for its next pause.'));
    }
    return this.#follow(runId, trackDrive(this.#client.resume(runId, answer, { step, signal: this.#options.signal })));
  }

  async get(runId: string, wait: boolean): Promise<CallToolResult> {
    const drive = this.#drives.get(runId);
    if (drive) return this.#follow(runId, drive, wait ? undefined : 0);
    const signal = AbortSignal.timeout(this.#options.waitSeconds * 1000);
    return this.#client.look(runId, { wait, signal }).then(outcomeReply, toErrorReply);
  }

  async #follow(runId: string, drive: Drive, seconds = this.#options.waitSeconds): Promise<CallToolResult> {
    this.#drives.set(runId, drive);
    const result = await Promise.race([drive.result, sleep(seconds * 1000, undefined, { ref: false })]);
    if (!result) return reply({ running: true, run_id: runId }, poll(runId, 'A script or a model is still at work.'));
    if (this.#drives.get(runId) === drive) this.#drives.delete(runId);
    return result;
  }
}

function trackDrive(outcome: Promise<RunOutcome>): Drive {
  const drive: Drive = {
    ended: false,
    result: outcome.then(outcomeReply, toErrorReply).finally(() => {
      drive.ended = true;
    }),
  };
  return drive;
}
