import { closeSync, fdatasync, fstatSync, openSync, readSync, statSync, utimesSync, writeSync } from 'node:fs';
import { promisify } from 'node:util';
import type { SealedEntry } from '../../engine/log/chain.ts';
import { newId } from '../../host/crypto.ts';
import { FileError, openPrivate } from '../../host/files.ts';

interface Line {
  /** The version that the call was based on. */
  from: number;
  writer: string;
  entries: SealedEntry[];
}

const NEWLINE = 0x0a;

export const flushToDisk: (descriptor: number) => Promise<void> = promisify(fdatasync);

/**
 * A folder run's log: one line for each call, only ever appended. Of two lines that start from one
 * version the first counts, so processes need no lock to settle a race. A line torn by a crash does not count.
 */
export class LogFile {
  readonly path: string;
  #offset = 0;
  #version = 0;
  #unflushed = false;
  #flushed: Promise<unknown> = Promise.resolve();

  constructor(file: string) {
    this.path = file;
  }

  /** Whether reading on from here gives what follows `version`: not if the file has been cut short since. */
  continuesFrom(version: number | undefined): boolean {
    return version === this.#version && statSync(this.path).size >= this.#offset;
  }

  /** The lines that count, of those written since the last read. */
  readNew(): Line[] {
    const bytes = Buffer.alloc(statSync(this.path).size - this.#offset);
    if (bytes.length === 0) return [];
    const descriptor = openSync(this.path, 'r');
    readSync(descriptor, bytes, 0, bytes.length, this.#offset);
    closeSync(descriptor);

    const lines: Line[] = [];
    for (let start = 0, end = bytes.indexOf(NEWLINE); end >= 0; start = end + 1, end = bytes.indexOf(NEWLINE, start)) {
      this.#offset += end + 1 - start;
      const line = parseLine<Line>(bytes.toString('utf8', start, end));
      if (line?.from !== this.#version) continue;
      this.#version += line.entries.length;
      lines.push(line);
    }
    return lines;
  }

  /** Gives the lines that count, as `readNew` does, and whether this one is among them. */
  append(from: number, entries: SealedEntry[]): { lines: Line[]; counts: boolean } {
    const line: Line = { from, writer: newId(), entries };
    const bytes = Buffer.from(`\n${JSON.stringify(line)}\n`);
    const descriptor = openPrivate(this.path, 'a');
    try {
      // One write, so that racing lines never mix.
      if (writeSync(descriptor, bytes) < bytes.length) throw new Error('the disk took only a part, and may be full');
      this.#unflushed = true;
      // Where nobody else has written, there is nothing to read back.
      if (from === this.#version && fstatSync(descriptor).size === this.#offset + bytes.length) {
        this.#offset += bytes.length;
        this.#version += entries.length;
        return { lines: [line], counts: true };
      }
    } catch (error) {
      throw new FileError(this.path, 'written', error);
    } finally {
      closeSync(descriptor);
    }
    const lines = this.readNew();
    return { lines, counts: lines.some(({ writer }) => writer === line.writer) };
  }

  /** Makes what was appended durable, off the main thread, where other runs may be going on. */
  async flush(): Promise<void> {
    if (this.#unflushed) {
      this.#unflushed = false;
      const descriptor = openSync(this.path, 'a');
      this.#flushed = flushToDisk(descriptor).finally(() => closeSync(descriptor));
    }
    await this.#flushed;
  }

  /** The file's time is the heartbeat of whoever holds the lease. */
  touch(): void {
    utimesSync(this.path, new Date(), new Date());
  }

  secondsSilent(): number {
    return (Date.now() - statSync(this.path).mtimeMs) / 1000;
  }
}

/** Nothing, for a line that is blank or torn. */
export function parseLine<Shape>(text: string): Shape | undefined {
  try {
    return text ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}
