import { once } from 'node:events';
import { statSync } from 'node:fs';
import { open } from 'node:fs/promises';
import path from 'node:path';
import { realPlace } from '../workspace/workspace.ts';
import { Draft, modeToKeep } from '../workspace/writes.ts';

/** What a Lua file reads and writes. What it lacks, it cannot do. */
export interface Device {
  /** Empty at the end. */
  read?(most: number): Promise<Buffer>;
  write?(bytes: Buffer): unknown;
  seek?(whence: 'set' | 'cur' | 'end', offset: number): Promise<number>;
  flush?(): void;
  close?(): Promise<unknown>;
  /** The stage has ended without closing it. */
  abandon?(): Promise<void>;
}

/** A file opened with `w` takes the old one's place only once it is flushed or closed. */
export async function openFile(file: string, mode: string): Promise<Device> {
  const isPlain = statSync(file, { throwIfNoEntry: false })?.isFile() ?? true;
  const replaces = isPlain && mode.startsWith('w') && statSync(path.dirname(file)).isDirectory();
  const kept = replaces ? modeToKeep(file) : undefined;
  let draft = replaces ? new Draft(realPlace(file)) : undefined;
  const handle = await open(draft?.path ?? file, mode, kept);
  if (kept !== undefined) await handle.chmod(kept);
  let position = 0;
  const flush = (): void => {
    draft?.publish();
    draft = undefined;
  };
  return {
    async read(most) {
      const { buffer, bytesRead } = await handle.read(Buffer.allocUnsafe(most), 0, most, isPlain ? position : null);
      position += bytesRead;
      return buffer.subarray(0, bytesRead);
    },
    async write(bytes) {
      for (let sent = 0; sent < bytes.length; ) {
        const { bytesWritten } = await handle.write(bytes, sent, undefined, isPlain ? position : null);
        sent += bytesWritten;
        position += bytesWritten;
      }
    },
    async seek(whence, offset) {
      position = Math.max(
        0,
        offset + (whence === 'end' ? (await handle.stat()).size : whence === 'cur' ? position : 0),
      );
      return position;
    },
    flush,
    close: () => handle.close().then(flush),
    abandon: () => handle.close().then(() => draft?.discard()),
  };
}

/** A line at a time, since what one stage reads ahead would be lost to the next. */
export const standardInput = (signal: AbortSignal): Device => ({
  async read() {
    const { stdin } = process;
    for (;;) {
      const bytes: Buffer | null = stdin.read();
      if (bytes) {
        const end = bytes.indexOf('\n') + 1 || bytes.length;
        if (end < bytes.length) stdin.unshift(bytes.subarray(end));
        return bytes.subarray(0, end);
      }
      if (stdin.readableEnded) return Buffer.alloc(0);
      const settled = new AbortController();
      const options = { signal: AbortSignal.any([signal, settled.signal]) };
      await Promise.race([once(stdin, 'readable', options), once(stdin, 'end', options)]).finally(() =>
        settled.abort(),
      );
    }
  },
});
