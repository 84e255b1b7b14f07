import { readdirSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { errorCode, FileError, makeFolder } from '../../host/files.ts';
import { type Handle, RunFile } from '../runs/run-file.ts';
import { isSameServer } from '../settings.ts';

/** Someone may have mended the file since, or restored the run or the right to it. */
const RECHECK_MS = 60_000;

/**
 * A worker's run files. One lives here while its script runs, and stays only if its result could not be delivered.
 * The folder is shared by every worker of this home, so a file that this one cannot use is never deleted.
 */
export class Outbox {
  readonly #dir: string;
  readonly #server: string;
  readonly #onSetAside: (file: string, message: string) => void;
  /** Undelivered results by their paths. They are kept in memory too, since the disk may have refused them. */
  readonly #held = new Map<string, RunFile>();
  /** When each path that was set aside is next tried. */
  readonly #recheckAt = new Map<string, number>();

  constructor(dir: string, server: string, onSetAside: (file: string, message: string) => void) {
    this.#dir = dir;
    this.#server = server;
    this.#onSetAside = onSetAside;
    makeFolder(dir, 0o700);
  }

  /** A file for a run that `worker` has just taken. Nothing is written yet. */
  create(handle: Handle, worker: string): RunFile {
    const file = new RunFile(path.join(this.#dir, `${handle.run_id}-${worker}.json`), handle);
    this.#forget(file);
    return file;
  }

  /** The results for this server that are due to be sent. It never throws. */
  undelivered(isActive: (runId: string) => boolean): RunFile[] {
    // A name starts with its run's id, which saves reading the files that are in use.
    const places = new Set([...this.#held.keys(), ...this.#list()]);
    return [...places]
      .filter((place) => !isActive(path.basename(place).slice(0, 16)))
      .filter((place) => (this.#recheckAt.get(place) ?? 0) <= performance.now())
      .flatMap((place) => this.#held.get(place) ?? this.#read(place) ?? []);
  }

  /** Keeps a result that could not be delivered, to be sent again. */
  hold(file: RunFile): void {
    this.#held.set(file.path, file);
  }

  /** Passes over a path for a while. Only the first time is reported. */
  setAside(place: string, message: string): void {
    if (!this.#recheckAt.has(place)) this.#onSetAside(place, message);
    this.#recheckAt.set(place, performance.now() + RECHECK_MS);
  }

  remove(file: RunFile): void {
    try {
      rmSync(file.path, { force: true });
      this.#forget(file);
    } catch (error) {
      this.#held.delete(file.path);
      this.setAside(file.path, new FileError(file.path, 'written', error).message);
    }
  }

  #forget(file: RunFile): void {
    this.#held.delete(file.path);
    this.#recheckAt.delete(file.path);
  }

  #list(): string[] {
    try {
      const names = readdirSync(this.#dir).filter((name) => name.endsWith('.json'));
      return names.map((name) => path.join(this.#dir, name));
    } catch (error) {
      // A folder that was deleted is made again by the next write.
      if (errorCode(error) !== 'ENOENT') this.setAside(this.#dir, new FileError(this.#dir, 'read', error).message);
      return [];
    }
  }

  #read(place: string): RunFile | undefined {
    let message = `${place} is empty, damaged or not a run file.`;
    try {
      const stats = statSync(place, { throwIfNoEntry: false });
      if (!stats) return undefined;
      // Reading a pipe would never return.
      if (stats.isFile()) {
        const file = RunFile.read(place);
        const { pending, server } = file?.handle ?? {};
        return pending && server && isSameServer(server, this.#server) ? file : undefined;
      }
    } catch (error) {
      if (errorCode(error))
        message = (error instanceof FileError ? error : new FileError(place, 'read', error)).message;
    }
    this.setAside(place, message);
    return undefined;
  }
}
