import { closeSync, openSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { isObject } from '../../format/values.ts';
import { newId } from '../../host/crypto.ts';
import { errorCode, FileError, makeFolder, readIfPresent, writePrivate } from '../../host/files.ts';
import { flushToDisk, parseLine } from '../runs/log-file.ts';
import { type Handle, isHandle } from '../runs/run-file.ts';
import { badBatch } from './row.ts';

function isRunning(pid: number): boolean {
  try {
    return pid > 0 && pid !== process.pid && process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}

function takeLock(lock: string): void {
  try {
    writeFileSync(lock, String(process.pid), { flag: 'wx' });
  } catch (error) {
    if (errorCode(error) !== 'EEXIST') throw error;
    const holder = Number(readIfPresent(lock)?.toString());
    if (isRunning(holder))
      throw badBatch(`Process ${holder} is running this batch. If that process is something else, delete ${lock}.`);
    rmSync(lock, { force: true });
    takeLock(lock);
  }
}

/** Which run each row of a batch became. One process holds it at a time, and only appends. */
export class Journal {
  /** Tells this batch from an earlier one over the same rows. */
  id = '';
  readonly runs = new Map<string, Handle>();
  readonly #file: string;
  #descriptor: number | undefined;
  #flushing: Promise<unknown> = Promise.resolve();
  #nextFlush: Promise<void> | undefined;

  constructor(file: string) {
    this.#file = file;
    makeFolder(path.dirname(file), 0o700);
    takeLock(`${file}.lock`);
    for (const text of readIfPresent(file)?.toString().split('\n') ?? []) {
      const line = parseLine<unknown>(text);
      if (!isObject(line)) continue;
      if (typeof line.batch === 'string') this.id = line.batch;
      else if (typeof line.key === 'string' && isHandle(line.run)) this.runs.set(line.key, line.run);
    }
    // Rows that are listed keep their runs, even if the line with the id is damaged.
    if (!this.id) this.#rewrite();
  }

  /** Before anything is added. */
  clear(): void {
    this.runs.clear();
    this.#rewrite();
  }

  #rewrite(): void {
    this.id = newId();
    const lines = [{ batch: this.id }, ...[...this.runs].map(([key, run]) => ({ key, run }))];
    writePrivate(this.#file, lines.map((line) => JSON.stringify(line)).join('\n'));
  }

  /** Durable when it resolves. The line break comes first, to close a line that a crash has torn. */
  add(key: string, run: Handle): Promise<void> {
    this.#descriptor ??= openSync(this.#file, 'a');
    try {
      writeFileSync(this.#descriptor, `\n${JSON.stringify({ key, run })}`);
    } catch (error) {
      throw new FileError(this.#file, 'written', error);
    }
    const descriptor = this.#descriptor;
    // Lines that are added during one flush share the next.
    this.#nextFlush ??= this.#flushing.then(() => {
      this.#nextFlush = undefined;
      return flushToDisk(descriptor);
    });
    this.#flushing = this.#nextFlush;
    return this.#nextFlush;
  }

  close(): void {
    if (this.#descriptor !== undefined) closeSync(this.#descriptor);
    rmSync(`${this.#file}.lock`, { force: true });
  }
}
