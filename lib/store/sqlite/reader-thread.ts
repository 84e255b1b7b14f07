import { Worker } from 'node:worker_threads';
import type { Compilable, InferResult } from 'kysely';
import { packagePath } from '../../host/package.ts';

interface Answer {
  json?: string;
  error?: string;
}

/** A read-only connection on a thread of its own, started when first needed, because a query blocks the thread that runs it. */
export class ReaderThread {
  readonly #file: string;
  /** The thread answers in the order that it was asked. */
  readonly #waiting: ((answer: Answer) => void)[] = [];
  #worker: Worker | undefined;

  constructor(file: string) {
    this.#file = file;
  }

  all<Query extends Compilable>(builder: Query): Promise<InferResult<Query>> {
    return this.#ask(builder, false);
  }

  /** For a query of one row, whose column `json` is JSON. */
  json<Value>(builder: Compilable): Promise<Value> {
    return this.#ask(builder, true);
  }

  async #ask<Value>(builder: Compilable, givesJson: boolean): Promise<Value> {
    const { sql, parameters } = builder.compile();
    this.#worker ??= this.#start();
    this.#worker.postMessage({ sql, parameters, givesJson });
    const { json, error } = await new Promise<Answer>((resolve) => this.#waiting.push(resolve));
    if (json === undefined) throw new Error(error);
    return JSON.parse(json);
  }

  #start(): Worker {
    let error = 'The store was closed.';
    return new Worker(packagePath('lib', 'store', 'sqlite', 'reader.cjs'), { workerData: this.#file })
      .on('message', (answer: Answer) => this.#waiting.shift()?.(answer))
      .on('error', ({ message }: Error) => {
        error = message;
      })
      .on('exit', () => {
        this.#worker = undefined;
        for (const fail of this.#waiting.splice(0)) fail({ error });
      });
  }

  async close(): Promise<void> {
    // Asked to end, not terminated, so that SQLite is never stopped in mid-call.
    const worker = this.#worker;
    if (worker) await new Promise((resolve) => worker.once('exit', resolve).postMessage(null));
  }
}
